// Runs the forms that generate_matrices.py lists. Each block is one trial, with its own operands.
#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "matrix_operands.h"

struct Trials {
  const unsigned* operands[3];
  int operand_words[3];  // For each trial.
  unsigned* results;
  int result_words;
  const Bits* descriptors;
  int tile_words;
  bool stores_to_tile;
};

struct Trial {
  const unsigned *a, *b, *c;
  unsigned* d;
  unsigned tile;
  Bits a_descriptor, b_descriptor;
};

__shared__ __align__(1024) uint4 tile[2560];

__device__ inline Trial begin_trial(const Trials& trials) {
  const auto operand = [&](int i) {
    return trials.operands[i] + blockIdx.x * trials.operand_words[i];
  };
#pragma unroll 1
  for (int i = threadIdx.x; i < trials.tile_words / 4; i += blockDim.x) {
    tile[i] = reinterpret_cast<const uint4*>(operand(kB))[i];
  }
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(tile));
  const Bits* descriptors = trials.descriptors + 2 * blockIdx.x;
  const Bits start = (address & 0x3ffff) >> 4;
  unsigned* results = trials.results + blockIdx.x * trials.result_words;
  return {operand(kA),           operand(kB), operand(kC), results, address, descriptors[0] + start,
          descriptors[1] + start};
}

__device__ inline void end_trial(const Trials& trials, const Trial& trial) {
  if (!trials.stores_to_tile) return;
  __syncthreads();
#pragma unroll 1
  for (int i = threadIdx.x; i < trials.tile_words / 4; i += blockDim.x) {
    reinterpret_cast<uint4*>(trial.d)[i] = tile[i];
  }
}

struct MatrixCase {
  const char* name;
  void (*kernel)(int which, Trials trials);
  int which;
  int trials;
  int threads;
  int result_bytes;
  int tile_bytes;
  bool stores_to_tile;
  bool odd_descriptors;
  struct {
    const char* type;
    int bytes;
  } operands[3];
};

template <std::size_t kCount>
void run_cases(const MatrixCase (&cases)[kCount]) {
  std::map<std::tuple<std::string, int, int, int>, std::unique_ptr<DeviceArray<unsigned>>> inputs;
  for (const MatrixCase& form : cases) {
    const DeviceArray<unsigned> results(form.trials * form.result_bytes / 4);
    const DeviceArray<Bits> descriptors(matrix_descriptors(form.trials, form.odd_descriptors));
    Trials trials{{},
                  {},
                  results.data(),
                  form.result_bytes / 4,
                  descriptors.data(),
                  form.tile_bytes / 4,
                  form.stores_to_tile};
    for (const Position position : {kA, kB, kC}) {
      const auto [type, bytes] = form.operands[position];
      auto& input = inputs[{type, position, form.trials, bytes}];
      if (!input) {
        input = std::make_unique<DeviceArray<unsigned>>(
            matrix_words(type, position, form.trials, bytes));
      }
      trials.operands[position] = input->data();
      trials.operand_words[position] = bytes / 4;
    }
    form.kernel<<<form.trials, form.threads>>>(form.which, trials);
    print(form.name, results.read());
  }
}
