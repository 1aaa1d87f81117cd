// The container in which nvcc embeds device code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>

namespace warpbook::sim::ptx {

// The bytes of stack that one call takes on a GPU, by the mangled name of a device function.
using FrameSizes = std::map<std::string, std::uint64_t>;

struct FatBinary {
  std::string ptx;
  // By mangled kernel name, from the machine code if there is any.
  std::map<std::string, int> registers_per_thread;
  FrameSizes frame_sizes;
};

// The extent of the fat binary behind the wrapper that __cudaRegisterFatBinary receives.
std::span<const std::byte> unwrap_fat_binary(const void* wrapper);

// Throws ParseError if the bytes are malformed or hold no plain PTX.
FatBinary read_fat_binary(std::span<const std::byte> bytes);

}  // namespace warpbook::sim::ptx
