#include "sim/core/gpu_spec.h"

namespace warpbook::sim {
namespace {

constexpr int kKiB = 1024;
constexpr double kNano = 1e-9;
constexpr double kMicro = 1e-6;

// Sizes come from the data sheet. Rates and delays are fitted to benchmarks/calibration.
constexpr GpuSpec kH100 = {
    .name = "H100",
    .major = WARPBOOK_SIM_ARCH / 10,  // From the build, which must tell nvcc too.
    .minor = WARPBOOK_SIM_ARCH % 10,
    .clock_khz = 1'980'000,
    .memory_clock_khz = 2'619'000,
    .memory_bus_bits = 5120,
    .l2_bytes = 50 << 20,
    .constant_bytes = 64 * kKiB,
    .copy_engines = 3,
    .greatest_stream_priority = -5,

    .sms = 132,
    .schedulers_per_sm = 4,
    .max_warps_per_sm = 64,
    .max_blocks_per_sm = 32,
    .registers_per_sm = 65536,
    .shared_bytes_per_sm = 228 * kKiB,
    .l1_and_shared_bytes_per_sm = 256 * kKiB,

    .default_shared_bytes_per_block = 48 * kKiB,
    .max_shared_bytes_per_block = 227 * kKiB,
    .max_block = {1024, 1024, 64},
    .max_grid = {0x7fffffff, 65535, 65535},
    .textures = {.alignment = 512,
                 .pitch_alignment = 32,
                 .max_1d_linear = 1 << 28,
                 .max_2d = {131072, 65536},
                 .max_2d_linear = {131072, 65000, 2097120},
                 .max_3d = 16384},

    .constant_cache_bytes = 2048,
    .usable_l2_bytes = 28e6,  // Such data is held once in each half of the cache.
    .dirty_l2_bytes = 18e6,
    .l2_slice_bytes = 512,
    .loads_in_flight = 16,
    .float_atomic_passes = 2.37,
    .latency = {.arithmetic = 4.3,
                .double_precision = 8,
                .special_function = 18,
                .branch = 12,
                .shared = 27,
                .barrier = 22,
                .constant = 30,
                .l1 = 36,
                .texture = 100,
                .l2 = 290,
                .dram = 680,
                .dram_spread = 50,
                .pcie = 2600,
                .fence = 700,
                .block_turnaround = 300},
    .cycles = {.integer = 0.33,
               .double_precision = 0.5,
               .special_function = 2,
               .shuffle = 1,
               .barrier = 2,
               .l1_line = 0.26,
               .l1_fill = 1,
               .constant = 2.1,
               .constant_miss = 32,
               .texture = 10,
               .shared_retry = 10,
               .l2_port_sector = 0.55},
    .seconds = {.kernel_start = 0.9 * kMicro,
                .block_start = 0.6 * kNano,
                .warp_start = 0.026 * kNano,
                .dram_byte = 1 / 3.08e12,
                .scattered_dram_byte = 1 / 1.7e12,
                .l2_read_sector = 0.0045 * kNano,
                .l2_read_line = 0.004 * kNano,
                .l2_write_sector = 0.007 * kNano,
                .l2_write_line = 0.010 * kNano,
                .contended_store = 0.45 * kNano,
                .contended_atomic = 0.74 * kNano,
                .retry_handover = 0.23 * kMicro,
                .retry_waiter = 0.25 * kNano,
                .lock_handover = 1.2 * kMicro,
                .lock_waiter = 2.1 * kNano},
    .tensor = {.mma_multiply_adds = 1220,
               .wgmma_multiply_adds = 1750,
               .double_multiply_adds = 64,
               .mma_latency = 19,
               .wgmma_latency = 60,
               .bulk_copy_latency = 150,
               .bulk_copy_issue = 60,
               .repeated_l2_read = 0.45},
    .transfers = {.pcie_byte = 1 / 55.4e9,
                  .zero_copy_byte = 1 / 51.2e9,
                  .zero_copy_request = 1.55 * kNano,
                  .duplex_slowdown = 0.35,
                  .zero_copy_duplex_slowdown = 0.4,
                  .staging_start = 4.3 * kMicro,
                  .pageable_in_byte = 1 / 7.4e9,
                  .pageable_out_byte = 1 / 12.5e9,
                  .host_copy_byte = 1 / 10e9,
                  .peer_byte = 1 / 370e9,  // Not measured: 82% of NVLink's nominal rate.
                  .copy_start = 2.0 * kMicro,
                  .stream_gap = 2.0 * kMicro},
};

}  // namespace

const GpuSpec& h100() { return kH100; }

}  // namespace warpbook::sim
