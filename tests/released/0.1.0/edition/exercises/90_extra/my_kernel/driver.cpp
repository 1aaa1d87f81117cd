// How your function is called. The harness allocates, copies and times; you need not edit this.
#include "warpbook/driver.h"

void negate_all(const float* in, float* out, int n);

void drive(warpbook::Call& call) {
  const int n = call.number("n");
  const float* in = call.input<float>("in");
  float* out = call.output<float>("out", n);
  call.run([&] { negate_all(in, out, n); });
}
