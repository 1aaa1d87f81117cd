// The PTX of asynchronous work. These are macros so that a finding points at the line that uses
// one.
#pragma once

#include <cstdint>
#include <type_traits>

#include "cases.h"

#define SHARED(pointer) static_cast<unsigned>(__cvta_generic_to_shared(pointer))
#define PTX(text, ...) asm volatile(text ";" ::__VA_ARGS__ : "memory")

#define COPY(to, from, bytes) \
  PTX("cp.async.ca.shared.global [%0], [%1], " #bytes, "r"(SHARED(to)), "l"(from))
#define COMMIT() PTX("cp.async.commit_group")
#define WAIT_GROUP(pending) PTX("cp.async.wait_group " #pending)

#define INIT(barrier, count) \
  PTX("mbarrier.init.shared.b64 [%0], %1", "r"(SHARED(barrier)), "r"(count))
#define ARRIVE(barrier) PTX("mbarrier.arrive.shared.b64 _, [%0]", "r"(SHARED(barrier)))
#define EXPECT(barrier, bytes) \
  PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1", "r"(SHARED(barrier)), "r"(bytes))
#define WAIT(barrier, parity)                                                                   \
  asm volatile(                                                                                 \
      "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; " \
      "}" ::"r"(SHARED(barrier)),                                                               \
      "r"(parity)                                                                               \
      : "memory")

#define LOAD(to, from, bytes, barrier)                                                          \
  PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3]", \
      "r"(SHARED(to)), "l"(from), "r"(bytes), "r"(SHARED(barrier)))
#define STORE(to, from, bytes)                                                                  \
  PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group", \
      "l"(to), "r"(SHARED(from)), "r"(bytes))
#define WAIT_STORES() PTX("cp.async.bulk.wait_group 0")
#define WAIT_READS() PTX("cp.async.bulk.wait_group.read 0")
#define PROXY_FENCE() PTX("fence.proxy.async")

// Runs a kernel that takes an input and an output, and any further arguments.
template <typename... Arguments>
bool run(void (*kernel)(const int*, int*, Arguments...), int blocks, int threads,
         std::type_identity_t<Arguments>... arguments) {
  const Array<int> in(4096), out(4096);
  kernel<<<blocks, threads>>>(in, out, arguments...);
  return cudaDeviceSynchronize() == cudaSuccess;
}
