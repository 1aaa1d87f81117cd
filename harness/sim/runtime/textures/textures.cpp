#include "sim/runtime/textures/textures.h"

#include <algorithm>
#include <utility>

namespace warpbook::sim::runtime {
namespace {

using Format = alu::Texture::Format;
using Addressing = alu::Texture::Addressing;

void require_texture(ApiCall& call, bool is_valid, const char* reason,
                     CudaError error = CudaError::kInvalidValue) {
  if (!is_valid) call.fail(error, FindingType::kInvalidApiBadTexture, {{fact::kReason, reason}});
}

// Returns the size of a texel.
std::uint64_t set_format(ApiCall& call, const TexelFormat& format, alu::Texture& texture) {
  const auto [x, y, z, w] = format.bits;
  texture.channels = y == 0 ? 1 : z == 0 ? 2 : 4;
  texture.bytes_per_channel = x / 8;
  texture.format = format.type.value_or(Format::kUnsigned);
  const int upper_bits = texture.channels == 4 ? x : 0;
  const bool known_size = x == 32 || x == 16 || (x == 8 && texture.format != Format::kFloat);
  const bool equal_channels = (y == 0 || y == x) && z == upper_bits && w == upper_bits;
  require_texture(call, format.type && known_size && equal_channels, "format",
                  CudaError::kInvalidChannelDescriptor);
  return static_cast<std::uint64_t>(texture.channels) * texture.bytes_per_channel;
}

void set_sampling(ApiCall& call, const Sampling& given, alu::Texture& texture) {
  const bool is_float = texture.format == Format::kFloat;
  texture.normalized_values = given.normalized_values;
  require_texture(call, !given.normalized_values || (!is_float && texture.bytes_per_channel < 4),
                  "normalized-needs-small-integers", CudaError::kInvalidNormSetting);
  require_texture(call, !given.linear_filter || is_float || given.normalized_values,
                  "filter-needs-floats", CudaError::kInvalidFilterSetting);
  if (texture.over_linear_memory) return;
  texture.linear_filter = given.linear_filter;
  texture.normalized_coordinates = given.normalized_coordinates;
  texture.border = given.border;
  for (int axis = 0; axis < 3; ++axis) {
    const Addressing mode = given.addressing[axis];
    call.require_argument(mode >= Addressing::kWrap && mode <= Addressing::kBorder, "addressMode");
    // Wrapping and mirroring need normalised coordinates.
    const bool applies = given.normalized_coordinates || mode == Addressing::kBorder;
    texture.addressing[axis] = applies ? mode : Addressing::kClamp;
  }
}

Dim3 texel_extent(std::uint64_t width, std::uint64_t height = 1, std::uint64_t depth = 1) {
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
          static_cast<std::uint32_t>(depth)};
}

bool fits_2d(const TextureLimits& limits, std::uint64_t width, std::uint64_t height) {
  return std::cmp_less_equal(width, limits.max_2d[0]) &&
         std::cmp_less_equal(height, limits.max_2d[1]);
}

}  // namespace

Handle Textures::create_array(ApiCall& call, const TexelFormat& format, Shape extent,
                              unsigned flags) {
  captures_.require_unsafe_calls_allowed(call);
  const auto [width, height, depth] = extent;
  // A volume may be twice as deep if it is half as wide and high.
  const std::uint64_t side = limits(call).max_3d;
  const bool fits_3d = std::max({width, height, depth}) <= side ||
                       (std::max(width, height) <= side / 2 && depth <= 2 * side);
  const bool fits = depth == 0 ? fits_2d(limits(call), width, height) : height != 0 && fits_3d;
  require_texture(call, width != 0 && fits, "size");
  alu::Texture unused;
  Array array{{}, format, extent, flags, set_format(call, format, unused), {}};
  const std::uint64_t size = array.row_bytes() * array.rows() * array.slices();
  array.buffer = memory_.add(call, MemoryKind::kDevice, AllocatedBy::kArray, size, call.device())
                     .shared_from_this();
  call.spend(model::HostCall::kMalloc, size);
  return arrays_.add(call, std::move(array));
}

void Textures::destroy_array(ApiCall& call, Handle handle) {
  allocator_.wait_and_free(call, *array(call, handle).buffer, model::HostCall::kFree);
  arrays_.erase(handle);
}

Buffer& Textures::bind(ApiCall& call, Handle handle, alu::Texture& texture) {
  const Array& texels = array(call, handle);
  set_format(call, texels.format, texture);
  texture.extent = texel_extent(texels.extent.width, texels.rows(), texels.slices());
  texture.pitch = texels.row_bytes();
  return *texels.buffer;
}

Buffer& Textures::bind(ApiCall& call, const LinearTexels& linear, alu::Texture& texture) {
  const std::uint64_t width = linear.bytes / set_format(call, linear.format, texture);
  require_texture(call, std::cmp_less_equal(width, limits(call).max_1d_linear), "size");
  texture.over_linear_memory = true;
  texture.extent = texel_extent(width);
  texture.pitch = linear.bytes;
  return bind_memory(call, linear.address, linear.bytes, texture);
}

Buffer& Textures::bind(ApiCall& call, const PitchedTexels& image, alu::Texture& texture) {
  require_texture(
      call,
      image.width != 0 && image.height != 0 && fits_2d(limits(call), image.width, image.height),
      "size");
  const std::uint64_t row_bytes = image.width * set_format(call, image.format, texture);
  const auto require_pitch = [&](bool is_valid, const char* reason, std::uint64_t limit) {
    if (is_valid) return;
    call.fail(CudaError::kInvalidValue, FindingType::kInvalidApiBadTexture,
              {{fact::kReason, reason}, {fact::kPitch, image.pitch}, {fact::kLimit, limit}});
  };
  const std::uint64_t alignment = limits(call).pitch_alignment;
  const std::uint64_t longest = limits(call).max_2d_linear[2];
  require_pitch(image.pitch >= row_bytes, "short-pitch", row_bytes);
  require_pitch(image.pitch % alignment == 0, "pitch", alignment);
  require_pitch(image.pitch <= longest, "long-pitch", longest);
  texture.extent = texel_extent(image.width, image.height);
  texture.pitch = image.pitch;
  const std::uint64_t bytes =
      saturating_sum(saturating_product(image.height - 1, image.pitch), row_bytes);
  return bind_memory(call, image.address, bytes, texture);
}

Buffer& Textures::bind_memory(ApiCall& call, std::uint64_t address, std::uint64_t bytes,
                              alu::Texture& texture) {
  Buffer& buffer = memory_.checked_device_buffer(call, address, bytes, "source");
  if (const int alignment = limits(call).alignment; address % alignment != 0) {
    call.fail(CudaError::kInvalidValue, FindingType::kInvalidApiBadTexture,
              {{fact::kReason, "alignment"},
               {fact::kOffset, address - buffer.base},
               {fact::kLimit, alignment}});
  }
  texture.offset = address - buffer.base;
  return buffer;
}

Handle Textures::create(ApiCall& call, const Texels& texels, const Sampling& sampling,
                        std::any description) {
  TextureObject object;
  Buffer& buffer = std::visit(
      [&](const auto& source) -> Buffer& { return bind(call, source, object.texture); }, texels);
  set_sampling(call, sampling, object.texture);
  object.texture.allocation = &buffer;
  object.buffer = buffer.shared_from_this();
  object.description = std::move(description);
  call.spend(model::HostCall::kOther);
  return textures_.add(call, std::move(object));
}

TextureObject* Textures::find_for_kernel(Handle handle, int device) {
  TextureObject* const object = textures_.find(handle);
  if (object == nullptr || object->device != device) return nullptr;
  memory_.prepare_for_kernel(*object->buffer);
  return object;
}

void Textures::destroy(ApiCall& call, Handle handle) {
  // CUDA does not promise that this call waits for the kernels that use the texture.
  for (const auto& [actor, work] : at(call, handle).fetches) {
    if (call.now().happens_after(work.epoch)) continue;
    Finding finding = call.finding(FindingType::kStreamRaceTextureInUse);
    work.describe_as_first(finding);
    finding.sites.push_back(host_site("read", work.site));
    region_.add(std::move(finding));
    break;
  }
  textures_.erase(handle);
}

void Textures::reset_device(int device) {
  arrays_.erase_on_device(device);
  textures_.erase_on_device(device);
}

}  // namespace warpbook::sim::runtime
