// How your functions are called: through caller.c. You need not edit this.
#include "warpbook/driver.h"

extern "C" int call_both_from_c(int start, const int* starts, int* steps, int n);

void drive(warpbook::Call& call) {
  const int n = call.number("n");
  const int start = call.number("start");
  const int* starts = call.input<int>("starts");
  int* steps = call.output<int>("steps", n);
  int on_host = 0;
  call.run([&] { on_host = call_both_from_c(start, starts, steps, n); });
  call.report("the result of steps_on_host", on_host);
}
