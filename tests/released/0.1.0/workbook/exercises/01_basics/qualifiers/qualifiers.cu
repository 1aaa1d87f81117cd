// Which side runs a function. The lesson is README.md, beside this file.

// TODO: Both the host and the device need the next two functions. Qualify them.

// The number that follows x.
int next_term(int x) { return x % 2 == 0 ? x / 2 : 3 * x + 1; }

// How many steps it takes to get from start >= 1 to 1.
int count_steps(int start) {
  int steps = 0;
  for (int x = start; x != 1; x = next_term(x)) ++steps;
  return steps;
}

// TODO: Write own_element(), which returns the index of the calling thread's element.
// Which side can run it?

// steps[i] = count_steps(starts[i]). Launched as one block, with a thread for each element.
__global__ void steps_kernel(const int* starts, int* steps) {
  // TODO: Count the steps for this thread's element.
}

// TODO: caller.c is written in C. Let it find the next two functions.

// Counts the steps for one number, on the CPU.
int steps_on_host(int start) { return count_steps(start); }

// Counts the steps for n numbers on the GPU, where 1 <= n <= 1024. Both arrays are in device
// memory already. The kernel may still be running when this returns: the caller waits for it.
void steps_on_device(const int* starts, int* steps, int n) {
  // TODO: Launch the kernel.
}
