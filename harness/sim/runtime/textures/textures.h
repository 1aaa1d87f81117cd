// CUDA arrays and texture objects.
#pragma once

#include <any>
#include <variant>

#include "sim/alu/texture.h"
#include "sim/runtime/memory/allocator.h"
#include "sim/runtime/memory/transfers.h"

namespace warpbook::sim::runtime {

struct TexelFormat {
  std::array<int, 4> bits{};                 // Of each channel.
  std::optional<alu::Texture::Format> type;  // A program may leave it out, which is a mistake.
};

struct Array : Resource {
  TexelFormat format;
  Shape extent;        // In elements; 0 for an axis that it lacks.
  unsigned flags = 0;  // Kept only for the program to read back.
  std::uint64_t element_bytes = 0;
  std::shared_ptr<Buffer> buffer;

  std::uint64_t row_bytes() const { return extent.width * element_bytes; }
  std::uint64_t rows() const { return std::max<std::uint64_t>(extent.height, 1); }
  std::uint64_t slices() const { return std::max<std::uint64_t>(extent.depth, 1); }
};

struct LinearTexels {
  std::uint64_t address = 0;
  TexelFormat format;
  std::uint64_t bytes = 0;
};

struct PitchedTexels {
  std::uint64_t address = 0;
  TexelFormat format;
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  std::uint64_t pitch = 0;
};

// Where a texture's texels are. The handle is an array's.
using Texels = std::variant<Handle, LinearTexels, PitchedTexels>;

struct Sampling {
  bool normalized_values = false;
  bool normalized_coordinates = false;
  bool linear_filter = false;
  std::array<alu::Texture::Addressing, 3> addressing{};
  std::array<float, 4> border{};
};

struct TextureObject : Resource {
  alu::Texture texture;
  std::shared_ptr<Buffer> buffer;
  LatestUses fetches;
  std::any description;  // What the program passed, kept only for it to read back.
};

class Textures {
 public:
  Textures(Region& region, Devices& devices, HandleCounter& handles, Memory& memory,
           Allocator& allocator, Captures& captures)
      : region_(region),
        devices_(devices),
        memory_(memory),
        allocator_(allocator),
        captures_(captures),
        arrays_(handles, "array"),
        textures_(handles, "texture") {}

  Handle create_array(ApiCall& call, const TexelFormat& format, Shape extent, unsigned flags);
  const Array& array(ApiCall& call, Handle handle) { return arrays_.at(call, handle); }
  void destroy_array(ApiCall& call, Handle handle);

  Handle create(ApiCall& call, const Texels& texels, const Sampling& sampling,
                std::any description);
  const TextureObject& at(ApiCall& call, Handle handle) { return textures_.at(call, handle); }
  // Null unless a kernel on `device` may fetch through the handle.
  TextureObject* find_for_kernel(Handle handle, int device);
  void destroy(ApiCall& call, Handle handle);

  void reset_device(int device);
  // An array's leak is found as that of its buffer.
  void report_leaks() const { textures_.report_leaks(region_); }

 private:
  // Each fills in the layout of `texture`, and returns the buffer that holds the texels.
  Buffer& bind(ApiCall& call, Handle handle, alu::Texture& texture);
  Buffer& bind(ApiCall& call, const LinearTexels& linear, alu::Texture& texture);
  Buffer& bind(ApiCall& call, const PitchedTexels& image, alu::Texture& texture);
  Buffer& bind_memory(ApiCall& call, std::uint64_t address, std::uint64_t bytes,
                      alu::Texture& texture);
  const TextureLimits& limits(const ApiCall& call) { return devices_.current(call).spec.textures; }

  Region& region_;
  Devices& devices_;
  Memory& memory_;
  Allocator& allocator_;
  Captures& captures_;
  HandleTable<Array> arrays_;
  HandleTable<TextureObject> textures_;
};

}  // namespace warpbook::sim::runtime
