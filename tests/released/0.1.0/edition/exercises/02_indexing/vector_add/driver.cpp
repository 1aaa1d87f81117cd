// How your function is called. The harness allocates, copies and times; you need not edit this.
#include "warpbook/driver.h"

void vector_add(const float* a, const float* b, float* c, int n);

void drive(warpbook::Call& call) {
  const int n = call.number("n");
  const float* a = call.input<float>("a");
  const float* b = call.input<float>("b");
  float* c = call.output<float>("c", n);
  call.run([&] { vector_add(a, b, c, n); });
}
