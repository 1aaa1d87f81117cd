// Calls, jumps, each memory space, vector accesses, printf and the device heap.
#include <cassert>

#include "samples.h"

static_assert(char(-1) < 0, "a plain char must be signed on Arm too, as in the recordings");

__device__ __noinline__ unsigned fibonacci(unsigned n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ __noinline__ unsigned walk(const unsigned* parent, unsigned depth) {
  unsigned frame[3] = {parent[depth % 3], mix(parent[0], depth), depth};
  return depth == 0 ? frame[1] : walk(frame, depth - 1) + frame[parent[1] % 3];
}

__global__ void recursion(const unsigned* in, unsigned* out) {
  const unsigned x = in[thread_index()];
  const unsigned root[3] = {x, x >> 3, x >> 7};
  out[thread_index()] = mix(fibonacci(x % 9), walk(root, x % 5));
}

__device__ __noinline__ unsigned twice(unsigned x) { return 2 * x; }
__device__ __noinline__ unsigned square(unsigned x) { return x * x; }
__device__ __noinline__ unsigned digit_sum(unsigned x) {
  return x == 0 ? 0 : x % 10 + digit_sum(x / 10);
}
__device__ unsigned (*functions[3])(unsigned) = {twice, square, digit_sum};

struct Shape {
  __device__ virtual unsigned area() const = 0;
};
struct Square : Shape {
  __device__ explicit Square(unsigned side) : side(side) {}
  __device__ unsigned area() const override { return side * side; }
  unsigned side;
};
struct Dot : Shape {
  __device__ unsigned area() const override { return 1; }
};
__device__ __noinline__ unsigned area_of(const Shape& shape) { return shape.area(); }

__global__ void indirect_calls(const unsigned* in, unsigned* out) {
  const unsigned x = in[thread_index()];
  const Square tile(x % 100);
  const Dot dot;
  const Shape* shapes[2] = {&tile, &dot};
  out[thread_index()] = mix(functions[x % 3](x), area_of(*shapes[x >> 5 & 1]));
}

__global__ void jumps(const unsigned* in, unsigned* out) {
  unsigned x = in[thread_index()];
  for (int step = 0; step < 6; ++step) {
    switch (x % 11) {
      case 0:
        x = x * 3 + 1;
        break;
      case 1:
        x ^= x >> 7;
        [[fallthrough]];
      case 2:
        x += 99;
        break;
      case 3:
        continue;
      case 4:
        x = twice(x) + 1;
        break;
      case 5:
        x = __brev(x);
        break;
      case 6:
        goto done;
      case 7:
        x /= 3;
        break;
      case 9:
        x -= step;
        break;
      default:
        x = ~x;
    }
    x += step;
  }
done:
  asm volatile(
      "{ .reg .u32 which; rem.u32 which, %0, 3;"
      "  table: .branchtargets first, second, third; brx.idx which, table;"
      "  first: add.u32 %0, %0, 5; second: mul.lo.u32 %0, %0, 7; third: }"
      : "+r"(x));
  out[thread_index()] = x;
}

struct Mixed {
  char tag;
  double weight;
  short parts[3];
  float2 point;
};

__device__ __noinline__ Mixed advance(Mixed value, signed char step, bool flip) {
  value.tag = static_cast<char>((value.tag + step) & 0x7f);
  value.weight = flip ? -value.weight : value.weight / 3;
  value.parts[step & 1] -= step;
  value.point.y += value.point.x;
  return value;
}

__global__ void struct_parameters(Mixed start, short bias, unsigned* out) {
  const unsigned i = thread_index();
  const Mixed end = advance(start, static_cast<signed char>(i * 5), i % 3 == 0);
  const unsigned parts = mix(end.parts[0], end.parts[1]) + start.parts[i % 3] + bias;
  out[i] = mix(mix(end.tag, __double2hiint(end.weight)), mix(parts, __float_as_uint(end.point.y)));
}

__device__ unsigned primes[6] = {2, 3, 5, 7, 11};
__device__ unsigned* third_prime = &primes[2];
__device__ const char* words[2] = {"warp", "lane"};
__constant__ unsigned weights[4] = {10, 200, 3000, 40000};
__managed__ unsigned offset = 77;

__device__ __noinline__ unsigned read_generic(const unsigned* pointer) {
  return *pointer + __isGlobal(pointer) + 2 * __isShared(pointer) + 4 * __isLocal(pointer) +
         8 * __isConstant(pointer);
}

__global__ void spaces(const unsigned* in, unsigned* out) {
  __shared__ unsigned fixed[96];
  extern __shared__ unsigned dynamic[];
  const unsigned x = in[thread_index()];
  const unsigned own[2] = {x, ~x};
  fixed[threadIdx.x] = x / 3;
  dynamic[threadIdx.x] = x / 5;
  __syncthreads();
  const unsigned* pointers[] = {&own[x >> 9 & 1], &fixed[x % 96],  &dynamic[x % 96], &primes[x % 6],
                                third_prime,      &weights[x % 4], &offset};
  out[thread_index()] = mix(read_generic(pointers[threadIdx.x % 7]), words[x & 1][x >> 1 & 3]);
}

__global__ void widths(const unsigned* in, unsigned* out) {
  __shared__ uint4 quads[96];
  const unsigned i = thread_index();
  const uint4 quad = reinterpret_cast<const uint4*>(in)[i / 4];
  const char4 chars = reinterpret_cast<const char4*>(in)[i];
  const short2 shorts = __ldg(reinterpret_cast<const short2*>(in) + i);
  const longlong2 longs = __ldcs(reinterpret_cast<const longlong2*>(in) + i / 4);
  const long long byte = reinterpret_cast<const volatile signed char*>(in)[i];
  quads[threadIdx.x] = make_uint4(quad.w + chars.x, quad.z * chars.w, quad.y + shorts.y,
                                  (longs.x ^ longs.y) >> 20 ^ byte >> 32);
  __syncthreads();
  const ushort4 part = reinterpret_cast<const ushort4*>(quads)[(i * 7) % 192];
  reinterpret_cast<uchar4*>(out)[i] = make_uchar4(part.x, part.y >> 8, part.z, part.w >> 8);
}

__global__ void coordinates(const unsigned*, unsigned* out) {
  unsigned lane, below;
  asm("mov.u32 %0, %%laneid; mov.u32 %1, %%lanemask_lt;" : "=r"(lane), "=r"(below));
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[block * blockDim.x * blockDim.y * blockDim.z + thread] =
      mix(mix(lane, below), mix(threadIdx.z, blockIdx.y) + gridDim.z * warpSize);
}

struct Node {
  unsigned value;
  Node* next;
};

__global__ void heap(const unsigned* in, unsigned* out) {
  const unsigned x = in[thread_index()];
  Node* head = nullptr;
  for (unsigned i = 0; i <= x % 4; ++i) head = new Node{x + i, head};
  auto* copy = static_cast<unsigned*>(malloc(5 * sizeof(unsigned)));
  assert(copy != nullptr);
  memset(copy, 1, 5 * sizeof(unsigned));
  memcpy(copy, in, x % 5 * sizeof(unsigned));
  unsigned digest = mix(copy[0], copy[3]);
  while (head != nullptr) {
    const Node* gone = head;
    digest = mix(digest, gone->value);
    head = gone->next;
    delete gone;
  }
  free(copy);
  out[thread_index()] = digest;
}

__global__ void formats(unsigned* returned) {
  returned[0] = printf("plain text and 100%%\n");
  returned[1] = printf("%d|%5d|%-5d|%05d|%+d|%u|%x|%#X|%o\n", -1, 2, 3, 4, 5, -6, 255, 255, 8);
  printf("%lld|%llu|%lx|%hd|%c|%3c\n", -(1LL << 40), ~0ULL, 1UL << 33, short{-7}, 'a', 'b');
  printf("%f|%.2f|%10.3e|%g|%G|%-8.1f|%a\n", 1.5f, 2.675, 12345.678, 1e-5, 1e20, -0.25, 0.75);
  printf("%s|%8s|%-8s|%.2s|%p\n", words[0], words[1], "left", "cut", static_cast<void*>(nullptr));
  printf("%*d|%f|%f\n", 6, 42, 1.0 / (returned[0] * 0.0), -0.0);
}

int main() {
  check(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  run_words("recursion", recursion);
  run_words("indirect calls", indirect_calls);
  run_words("jumps", jumps);
  run_words("spaces", spaces, 2, 96, 96 * sizeof(unsigned));
  run_words("widths", widths);
  run_words("coordinates", coordinates, dim3(2, 3, 2), dim3(5, 3, 3));
  run_words("heap", heap);

  const DeviceArray<unsigned> out(64);
  struct_parameters<<<1, 64>>>(Mixed{9, 2.5, {1, -2, 300}, {0.1f, 0.2f}}, -5, out.data());
  print("struct parameters", out.read());

  const DeviceArray<unsigned> returned(2);
  formats<<<1, 1>>>(returned.data());
  check(cudaDeviceSynchronize());
  print("printf returns", returned.read());
}
