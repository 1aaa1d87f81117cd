// Prefix sums, tuned. The times are for 2^26 integers on an H200.
//
//   528 us  The plain solution. It reads and writes every element twice, 4 bytes at a time.
//   358 us  One pass, with loads of 16 bytes. A block posts its tile's total, and adds up what the
//           tiles before it have posted: the "decoupled look-back" of Merrill and Garland.
//   199 us  Each thread holds 32 integers instead of 4. More loads are on their way at once, and
//           there are fewer tiles to look back over.
//   180 us  A short sleep before looking back. Earlier tiles have then mostly posted, and fewer
//           warps crowd the L2 cache with asking again.

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffffu;
constexpr int kBlockSize = 256;
constexpr int kWarps = kBlockSize / kWarpSize;
constexpr int kQuads = 8;  // For each thread. A quad is four integers.
constexpr int kTileSize = kBlockSize * kQuads * 4;
constexpr unsigned kSleepNanoseconds = 800;

// What a tile has posted: a Progress above a sum. As they share one word, whoever sees the one
// sees the other, and no fence is needed.
using Post = unsigned long long;
enum Progress : unsigned { kNothingYet, kOwnTotal, kRunningTotal };

__device__ Post make_post(Progress progress, int sum) {
  return Post{progress} << 32 | static_cast<unsigned>(sum);
}

// Returns the sum of the values of this lane and all lower ones. All 32 lanes must call it.
__device__ int warp_scan(int value, int lane) {
  for (int distance = 1; distance < kWarpSize; distance *= 2) {
    const int left = __shfl_up_sync(kAllLanes, value, distance);
    if (lane >= distance) value += left;
  }
  return value;
}

__device__ int of_last_lane(int value) { return __shfl_sync(kAllLanes, value, kWarpSize - 1); }

// Returns the sum of all tiles before this one. A whole warp calls it, and looks at 32 tiles at a
// time, the nearest first, until one of them has a running total.
__device__ int look_back(const volatile Post* posts, int tile, int lane) {
  int sum = 0;
  for (int other = tile - 1 - lane;; other -= kWarpSize) {
    __nanosleep(kSleepNanoseconds);
    Post post = make_post(kRunningTotal, 0);  // What lies before the first tile.
    do {
      if (other >= 0) post = posts[other];
    } while (__any_sync(kAllLanes, post >> 32 == kNothingYet));

    const unsigned running = __ballot_sync(kAllLanes, post >> 32 == kRunningTotal);
    const bool counts = running == 0 || lane < __ffs(running);
    sum += of_last_lane(warp_scan(counts ? static_cast<int>(post) : 0, lane));
    if (running != 0) return sum;
  }
}

// Elements past the end read as zero. Only the last tile needs the test.
template <bool kWholeTile>
__device__ int4 load_quad(const int* in, int i, int left) {
  if (kWholeTile) return *reinterpret_cast<const int4*>(in + i);
  const auto at = [&](int k) { return i + k < left ? in[i + k] : 0; };
  return make_int4(at(0), at(1), at(2), at(3));
}

template <bool kWholeTile>
__device__ void store_quad(int* out, int i, int left, int4 quad) {
  if (kWholeTile) {
    *reinterpret_cast<int4*>(out + i) = quad;
  } else {
    const int values[] = {quad.x, quad.y, quad.z, quad.w};
    for (int k = 0; k < 4; ++k) {
      if (i + k < left) out[i + k] = values[k];
    }
  }
}

__device__ int4 plus(int4 quad, int value) {
  return make_int4(quad.x + value, quad.y + value, quad.z + value, quad.w + value);
}

// Scans one tile. `in` and `out` point to its start, from where there are `left` elements.
template <bool kWholeTile>
__device__ void scan_tile(const int* in, int* out, int left, volatile Post* posts, int tile) {
  __shared__ int warp_totals[kWarps];
  __shared__ int before_tile;
  const int lane = threadIdx.x % kWarpSize, warp = threadIdx.x / kWarpSize;
  // A warp owns one stretch of the tile, and loads it 32 neighbouring quads at a time.
  const auto place = [&](int k) { return 4 * ((warp * kQuads + k) * kWarpSize + lane); };

  int4 quads[kQuads];
#pragma unroll
  for (int k = 0; k < kQuads; ++k) quads[k] = load_quad<kWholeTile>(in, place(k), left);

  int warp_total = 0;
#pragma unroll
  for (int4& quad : quads) {
    quad.y += quad.x, quad.z += quad.y, quad.w += quad.z;
    const int scanned = warp_scan(quad.w, lane);
    quad = plus(quad, warp_total + scanned - quad.w);
    warp_total += of_last_lane(scanned);
  }
  if (lane == 0) warp_totals[warp] = warp_total;
  __syncthreads();  // Every warp reads every warp's total.

  const int scanned_totals = warp_scan(lane < kWarps ? warp_totals[lane] : 0, lane);
  const int before_warp = __shfl_sync(kAllLanes, scanned_totals, warp) - warp_total;
  const int tile_total = of_last_lane(scanned_totals);
  if (warp == 0) {
    // Posted before looking back, so that later tiles never wait for this one's wait.
    if (lane == 0) posts[tile] = make_post(kOwnTotal, tile_total);
    const int earlier = look_back(posts, tile, lane);
    if (lane == 0) {
      posts[tile] = make_post(kRunningTotal, earlier + tile_total);
      before_tile = earlier;
    }
  }
  __syncthreads();  // The other warps must wait for before_tile.

  const int before = before_tile + before_warp;
#pragma unroll
  for (int k = 0; k < kQuads; ++k) {
    store_quad<kWholeTile>(out, place(k), left, plus(quads[k], before));
  }
}

// *tickets and all the posts start at zero. Launched with one block for each tile.
__global__ void __launch_bounds__(kBlockSize)
    scan_kernel(const int* __restrict__ in, int* __restrict__ out, int n, int* tickets,
                volatile Post* posts) {
  // Blocks may start in any order. With tickets, a block waits only for those that have started.
  __shared__ int ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();  // Every thread needs the ticket.

  const int tile = ticket, first = tile * kTileSize;
  if (n - first >= kTileSize) {
    scan_tile<true>(in + first, out + first, n - first, posts, tile);
  } else {
    scan_tile<false>(in + first, out + first, n - first, posts, tile);
  }
}

// The arrays are aligned as cudaMalloc aligns them, which is enough for int4.
void prefix_sum(const int* in, int* out, int* scratch, int n) {
  constexpr int kTicketInts = 32;  // The busy counter gets a cache line to itself.
  const int tiles = (n - 1) / kTileSize + 1;
  Post* posts = reinterpret_cast<Post*>(scratch + kTicketInts);
  cudaMemsetAsync(scratch, 0, kTicketInts * sizeof(int) + tiles * sizeof(Post));
  scan_kernel<<<tiles, kBlockSize>>>(in, out, n, scratch, posts);
}
