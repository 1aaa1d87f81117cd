// A C compiler builds this file, and knows nothing of CUDA or C++. You need not edit it.

int steps_on_host(int start);
void steps_on_device(const int* starts, int* steps, int n);

int call_both_from_c(int start, const int* starts, int* steps, int n) {
  steps_on_device(starts, steps, n);
  return steps_on_host(start);
}
