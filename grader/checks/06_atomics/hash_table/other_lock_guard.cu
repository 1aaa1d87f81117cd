// C++20, with a guard whose atomics acquire and release in place of fences.
#include <cuda/atomic>
#include <span>

struct Node {
  unsigned key;
  int count;
  Node* next;
};

struct Table {
  int buckets;
  Node** heads;
  int* locks;
  Node* pool;
  int* used;
};

class Guard {
 public:
  __device__ explicit Guard(int& mutex) : mutex_(mutex) {
    while (mutex_.exchange(1, cuda::memory_order_acquire) != 0) {
      while (mutex_.load(cuda::memory_order_relaxed) != 0) __nanosleep(32);
    }
  }
  __device__ ~Guard() { mutex_.store(0, cuda::memory_order_release); }

 private:
  cuda::atomic_ref<int, cuda::thread_scope_device> mutex_;
};

__global__ void count_kernel(const unsigned* keys, Table table, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const unsigned key = keys[i], bucket = key % table.buckets;
  const Guard guard(table.locks[bucket]);
  for (Node* node = table.heads[bucket]; node != nullptr; node = node->next) {
    if (node->key != key) continue;
    ++node->count;
    return;
  }
  Node* fresh = table.pool + atomicAdd(table.used, 1);
  *fresh = {.key = key, .count = 1, .next = table.heads[bucket]};
  table.heads[bucket] = fresh;
}

void count_keys(const unsigned* keys, Table table, int n) {
  count_kernel<<<(n + 127) / 128, 128>>>(keys, table, n);
}

void copy_table(Table table, Node** heads, Node* pool) {
  int used = 0;
  cudaMemcpy(&used, table.used, sizeof used, cudaMemcpyDefault);
  cudaMemcpy(heads, table.heads, table.buckets * sizeof(Node*), cudaMemcpyDefault);
  cudaMemcpy(pool, table.pool, used * sizeof(Node), cudaMemcpyDefault);
  const auto repair = [&](Node*& link) {
    if (link != nullptr) link = pool + (link - table.pool);
  };
  for (Node*& head : std::span(heads, table.buckets)) repair(head);
  for (Node& node : std::span(pool, used)) repair(node.next);
}
