#include "runner/limit.h"

#include <array>

namespace warpbook {
namespace {

struct BareCopy {
  const char* name;
  Memory from, to;
};

constexpr std::array<BareCopy, 3> kBareCopies = {{{"within", Memory::kDevice, Memory::kDevice},
                                                  {"up", Memory::kPinned, Memory::kDevice},
                                                  {"down", Memory::kDevice, Memory::kPinned}}};

int attribute(cudaDeviceAttr which) {
  int value = 0;
  require(cudaDeviceGetAttribute(&value, which, 0), "ask about the GPU");
  return value;
}

double rated_multiply_adds_per_second() {
  // No attribute gives the FP32 lanes of an SM. They doubled after sm_80.
  const int arch = 10 * attribute(cudaDevAttrComputeCapabilityMajor) +
                   attribute(cudaDevAttrComputeCapabilityMinor);
  const double lanes = arch <= 80 ? 64 : 128;
  const double hertz = 1e3 * attribute(cudaDevAttrClockRate);
  return lanes * attribute(cudaDevAttrMultiProcessorCount) * hertz;
}

}  // namespace

void drive_limit(Call& call) {
  struct Queued {
    const std::byte* from;
    std::byte* to;
    std::size_t bytes;
    cudaStream_t stream;
  };
  std::vector<Queued> copies;
  for (const BareCopy& copy : kBareCopies) {
    const auto bytes = call.number<std::size_t>(copy.name);
    if (bytes == 0) continue;
    copies.push_back({call.scratch<std::byte>(std::string(copy.name) + " from", bytes, copy.from),
                      call.scratch<std::byte>(std::string(copy.name) + " to", bytes, copy.to),
                      bytes, nullptr});
    require(cudaStreamCreate(&copies.back().stream), "create a stream");
  }
  call.run([&] {
    for (const Queued& copy : copies) {
      cudaMemcpyAsync(copy.to, copy.from, copy.bytes, cudaMemcpyDefault, copy.stream);
    }
  });
  for (const Queued& copy : copies) cudaStreamDestroy(copy.stream);
  call.report("multiply-adds per second", rated_multiply_adds_per_second());
}

}  // namespace warpbook
