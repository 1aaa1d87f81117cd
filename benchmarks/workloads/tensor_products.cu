// Prints the CPU seconds of a 512 x 512 x 512 product of bf16, by each kind of instruction.
#include <cstdio>
#include <ctime>
#include <vector>

#include "../calibration/products.cuh"

constexpr int kSize = 512;
constexpr int kElements = kSize * kSize;

// -1, 0 or 1, so that every sum is exact.
int factor(unsigned index) { return static_cast<int>(index * 0x9e3779b1U >> 16) % 3 - 1; }

bool is_right(const Matrices& m) {
  std::vector<Bf16> c(kElements);
  cudaMemcpy(c.data(), m.c, kElements * sizeof(Bf16), cudaMemcpyDeviceToHost);
  for (int i = 0; i < kElements; i += 7) {
    int sum = 0;
    for (int k = 0; k < kSize; ++k) {
      sum += factor(i / kSize * kSize + k) * factor(kElements + i % kSize * kSize + k);
    }
    if (c[i] != Bf16(sum)) return false;
  }
  return true;
}

bool time_product(const char* name, const Matrices& m, void (*product)(const Matrices&)) {
  cudaMemset(m.c, 0, kElements * sizeof(Bf16));
  const std::clock_t start = std::clock();
  product(m);
  const bool ran = cudaDeviceSynchronize() == cudaSuccess;
  std::printf("%s %.3f\n", name, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  if (ran && is_right(m)) return true;
  std::fprintf(stderr, "the product by %s is wrong\n", name);
  return false;
}

int main() {
  std::vector<Bf16> factors(2 * kElements);
  for (int i = 0; i < 2 * kElements; ++i) factors[i] = factor(i);
  Bf16* all = nullptr;
  cudaMalloc(&all, 3 * kElements * sizeof(Bf16));
  cudaMemcpy(all, factors.data(), 2 * kElements * sizeof(Bf16), cudaMemcpyHostToDevice);
  const Matrices m{all, all + kElements, all + 2 * kElements, kSize};
  const bool are_right =
      time_product("wmma", m, wmma_product<2>) && time_product("mma.sync", m, mma_product<64, 2>) &&
      time_product("wgmma", m, [](const Matrices& same) { wgmma_product<2, 2>(same, {4}); });
  cudaFree(all);
  return are_right ? 0 : 1;
}
