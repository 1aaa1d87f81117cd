// Each case hands a buffer from one OpenMP thread's stream to another's, by one kind of order.
#include <omp.h>

#include <cstdio>
#include <string>

__global__ void add_one(int* count) { ++*count; }

int* count;

void step() {
  add_one<<<1, 1>>>(count);
  cudaStreamSynchronize(0);  // The test asks for a default stream for each thread.
}

void hand_over(const std::string& order) {
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
  {
    const int me = omp_get_thread_num();
    if (order == "none") step();
    if (order == "barrier") {
      if (me == 0) step();
#pragma omp barrier
      if (me == 1) step();
    }
    if (order == "critical") {
#pragma omp critical
      step();
#pragma omp barrier
#pragma omp critical(named)
      step();
    }
    if (order == "lock") {
      omp_set_lock(&lock);
      step();
      omp_unset_lock(&lock);
    }
    if (order == "ordered") {
#pragma omp for ordered schedule(static, 1)
      for (int i = 0; i < 2; ++i) {
#pragma omp ordered
        step();
      }
      if (me == 0) step();
    }
    if (order == "tasks") {
#pragma omp single
      for (int i = 0; i < 4; ++i) {
#pragma omp task depend(inout : count)
        step();
      }
    }
  }
  omp_destroy_lock(&lock);
}

int main(int /*argc*/, char** argv) {
  cudaMallocManaged(&count, sizeof(int));
  *count = 0;
  hand_over(argv[1]);
  // Later regions reuse the threads, so only the fork and the join order these.
  *count += 10;
#pragma omp parallel for schedule(dynamic) num_threads(2)
  for (int i = 0; i < 2; ++i) {
    if (i == 1) step();
  }
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) step();
  std::printf("%d", *count);
  cudaFree(count);
}
