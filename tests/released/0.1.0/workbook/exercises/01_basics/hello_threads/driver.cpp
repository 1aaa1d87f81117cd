// How your function is called. You need not edit this.
#include "warpbook/driver.h"

#include <cstdio>

void hello_threads(int blocks, int threads);

void drive(warpbook::Call& call) {
  const int blocks = call.number("blocks");
  const int threads = call.number("threads");
  call.run([&] {
    hello_threads(blocks, threads);
    std::puts("hello_threads has returned.");
  });
}
