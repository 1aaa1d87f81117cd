// Many small programs in one binary, chosen by its argument, because each compilation is slow.
//
// CASE(name, "kind") must give that finding ("a|b": either) on a line marked `// <- name`.
// A kind may name its problem, as in "race/no-acquire". After "note ", it must be only a note.
// CASE(name, "unsupported") must be refused there, as the simulator's limit.
// CASE(name, "none") is a right program: it must give no finding, and return true.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Case {
  Case(const char* name, bool (*run)()) : name(name), run(run), next(first) { first = this; }

  static inline const Case* first = nullptr;
  const char* name;
  bool (*run)();
  const Case* next;
};

#define CASE(name, expected)                   \
  bool case_##name();                          \
  const Case entry_##name(#name, case_##name); \
  bool case_##name()

// A device array that starts as zeros.
template <typename T>
class Array {
 public:
  explicit Array(size_t size) {
    cudaMalloc(&data_, size * sizeof(T));
    cudaMemset(data_, 0, size * sizeof(T));
  }
  Array(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  operator T*() const { return data_; }
  T at(size_t index) const {
    T value{};
    cudaMemcpy(&value, data_ + index, sizeof(T), cudaMemcpyDeviceToHost);
    return value;
  }

 private:
  T* data_ = nullptr;
};

constexpr unsigned kAll = 0xffffffffu;

__device__ inline int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

int main(int argc, char** argv) {
  for (const Case* each = Case::first; each != nullptr && argc == 2; each = each->next) {
    if (std::strcmp(each->name, argv[1]) == 0) return each->run() ? 0 : 1;
  }
  return 2;
}
