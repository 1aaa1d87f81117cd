// The one description of a simulated GPU. The runtime reports it to the program, the engine keeps
// to its limits, and the cost model takes its rates from it.
#pragma once

#include <array>
#include <string_view>

namespace warpbook::sim {

// These are the same on every GPU that CUDA supports, so arrays may be sized by them.
inline constexpr int kMaxThreadsPerBlock = 1024;
inline constexpr int kBarriersPerBlock = 16;
inline constexpr int kSectorBytes = 32;
inline constexpr int kLineBytes = 128;
inline constexpr int kBanks = 32;

// Cycles from the issue of an instruction to its result.
struct Latencies {
  double arithmetic;
  double double_precision;
  double special_function;
  double branch;
  double shared;
  double barrier;
  double constant;
  double l1;
  double texture;
  double l2;
  double dram;
  double dram_spread;  // Added for each doubling of the sectors that a request waits for.
  double pcie;
  double fence;
  double block_turnaround;  // From one block's end to its successor's start.
};

// Cycles for which one warp's instruction keeps a part of its SM busy.
struct BusyCycles {
  double integer;
  double double_precision;
  double special_function;
  double shuffle;
  double barrier;
  double l1_line;
  double l1_fill;
  double constant;
  double constant_miss;
  double texture;
  double shared_retry;  // One round of a shared-memory atomic that is a compare-and-swap loop.
  double l2_port_sector;
};

// Seconds for which one item keeps busy a part that all the SMs share.
struct BusySeconds {
  double kernel_start;
  double block_start;
  double warp_start;
  double dram_byte;
  double scattered_dram_byte;
  double l2_read_sector;
  double l2_read_line;
  double l2_write_sector;
  double l2_write_line;
  double contended_store;   // At one slice of L2.
  double contended_atomic;  // One pass of an atomic through one slice of L2.
  double retry_handover;    // A word under a compare-and-swap loop goes to the next thread.
  double retry_waiter;      // Added to that by each thread that waits.
  double lock_handover;     // A lock goes to the next thread.
  double lock_waiter;       // Added to that by each thread that waits.
};

// In cycles of the nominal clock, although a GPU slows down while its tensor cores are busy.
struct TensorCosts {
  // What an SM does in one. Narrower factors go faster in proportion, and wider ones slower.
  double mma_multiply_adds;  // Of 16-bit factors, as is the next.
  double wgmma_multiply_adds;
  double double_multiply_adds;
  // From the end of the work to its result.
  double mma_latency;
  double wgmma_latency;
  double bulk_copy_latency;  // On top of the memory's own.
  double bulk_copy_issue;    // For which the issuing thread is held up.
  double repeated_l2_read;   // The share of its cost that is left when SMs read a line together.
};

// PCIe, and the links between GPUs. In seconds, but for the slowdowns.
struct TransferCosts {
  double pcie_byte;
  double zero_copy_byte;
  double zero_copy_request;
  double duplex_slowdown;  // The share of the other direction's busy time that a copy loses.
  double zero_copy_duplex_slowdown;
  double staging_start;  // Of a copy from pageable memory.
  double pageable_in_byte;
  double pageable_out_byte;
  double host_copy_byte;
  double peer_byte;
  double copy_start;
  double stream_gap;  // Between the kernels of a stream; a graph saves it.
};

struct TextureLimits {
  int alignment;
  int pitch_alignment;
  int max_1d_linear;
  std::array<int, 2> max_2d;
  std::array<int, 3> max_2d_linear;  // Width, height and pitch.
  int max_3d;
};

struct GpuSpec {
  std::string_view name;
  int major;  // Of the compute capability.
  int minor;
  int clock_khz;
  int memory_clock_khz;
  int memory_bus_bits;
  int l2_bytes;
  int constant_bytes;
  int copy_engines;
  int greatest_stream_priority;

  int sms;
  int schedulers_per_sm;
  int max_warps_per_sm;
  int max_blocks_per_sm;
  int registers_per_sm;
  int shared_bytes_per_sm;
  int l1_and_shared_bytes_per_sm;

  int default_shared_bytes_per_block;
  int max_shared_bytes_per_block;  // For a kernel that opts in.
  std::array<int, 3> max_block;
  std::array<int, 3> max_grid;
  TextureLimits textures;

  // The rest is for the cost model alone.
  double constant_cache_bytes;
  double usable_l2_bytes;      // What L2 holds of data that all the SMs read.
  double dirty_l2_bytes;       // What earlier work leaves in L2, not yet written back.
  int l2_slice_bytes;          // Neighbouring bytes that one slice of L2 serves.
  int loads_in_flight;         // For one thread: as many as the compiler finds registers for.
  double float_atomic_passes;  // What a float atomic counts as, when the next is to its sector.
  Latencies latency;
  BusyCycles cycles;
  BusySeconds seconds;
  TensorCosts tensor;
  TransferCosts transfers;

  double cycle_seconds() const { return 1 / (1e3 * clock_khz); }
  // What the driver keeps for itself of each block's shared memory.
  int reserved_shared_bytes() const { return shared_bytes_per_sm - max_shared_bytes_per_block; }
};

// An H100 SXM.
const GpuSpec& h100();

}  // namespace warpbook::sim
