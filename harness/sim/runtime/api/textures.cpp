// CUDA arrays and texture objects.
#include "sim/runtime/api/entry.h"

namespace warpbook::sim::runtime {
namespace {

using Format = alu::Texture::Format;
using Addressing = alu::Texture::Addressing;

static_assert(same_number(Format::kSigned, cudaChannelFormatKindSigned) &&
              same_number(Format::kUnsigned, cudaChannelFormatKindUnsigned) &&
              same_number(Format::kFloat, cudaChannelFormatKindFloat));
static_assert(same_number(Addressing::kWrap, cudaAddressModeWrap) &&
              same_number(Addressing::kClamp, cudaAddressModeClamp) &&
              same_number(Addressing::kMirror, cudaAddressModeMirror) &&
              same_number(Addressing::kBorder, cudaAddressModeBorder));

struct TextureDescription {
  cudaResourceDesc resource;
  cudaTextureDesc texture;
};

TexelFormat format_of(const cudaChannelFormatDesc& desc) {
  if (desc.f > cudaChannelFormatKindNone) throw Unsupported("packed and compressed textures");
  TexelFormat format{{desc.x, desc.y, desc.z, desc.w}, {}};
  if (desc.f != cudaChannelFormatKindNone) format.type = static_cast<Format>(desc.f);
  return format;
}

cudaChannelFormatDesc channel_desc_of(const Array& array) {
  const auto [x, y, z, w] = array.format.bits;
  return {x, y, z, w, static_cast<cudaChannelFormatKind>(array.format.type.value())};
}

Texels texels_of(ApiCall& call, const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray) return handle_of(resource.res.array.array);
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    return LinearTexels{address_of(linear.devPtr), format_of(linear.desc), linear.sizeInBytes};
  }
  if (resource.resType == cudaResourceTypeMipmappedArray) throw Unsupported("mipmapped textures");
  call.require_argument(resource.resType == cudaResourceTypePitch2D, "resType");
  const auto& image = resource.res.pitch2D;
  return PitchedTexels{address_of(image.devPtr), format_of(image.desc), image.width, image.height,
                       image.pitchInBytes};
}

Sampling sampling_of(ApiCall& call, const cudaTextureDesc& desc) {
  call.require_argument(static_cast<unsigned>(desc.filterMode) <= cudaFilterModeLinear,
                        "filterMode");
  if (desc.sRGB != 0) throw Unsupported("sRGB textures");
  Sampling sampling;
  sampling.normalized_values = desc.readMode == cudaReadModeNormalizedFloat;
  sampling.normalized_coordinates = desc.normalizedCoords != 0;
  sampling.linear_filter = desc.filterMode == cudaFilterModeLinear;
  for (int axis = 0; axis < 3; ++axis) {
    sampling.addressing[axis] = static_cast<Addressing>(desc.addressMode[axis]);
  }
  std::copy_n(desc.borderColor, 4, sampling.border.begin());
  return sampling;
}

const TextureDescription& description_of(ApiCall& call, cudaTextureObject_t texture) {
  return std::any_cast<const TextureDescription&>(
      instance().textures().at(call, texture).description);
}

cudaError_t create_array(const char* name, cudaArray_t* array, const cudaChannelFormatDesc* desc,
                         Shape extent, unsigned flags) {
  return api(name, [&](ApiCall& call) {
    cudaArray_t& result = call.output(array, "array") = nullptr;
    call.require_argument(desc != nullptr, "desc");
    const bool is_2d = extent.height != 0 && extent.depth == 0;
    call.require_argument(
        flags < 2 * cudaArrayDeferredMapping && (is_2d || (flags & cudaArrayTextureGather) == 0),
        "flags");
    if ((flags & ~(cudaArraySurfaceLoadStore | cudaArrayTextureGather)) != 0) {
      throw Unsupported("layered, cubemap and sparse arrays");
    }
    store_handle(result, instance().textures().create_array(call, format_of(*desc), extent, flags));
  });
}

}  // namespace

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
  return {x, y, z, w, f};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* desc,
                            std::size_t width, std::size_t height, unsigned flags) {
  return create_array(__func__, array, desc, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* desc,
                              cudaExtent extent, unsigned flags) {
  return create_array(__func__, array, desc, {extent.width, extent.height, extent.depth}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api(__func__, [&](ApiCall& call) {
    if (array != nullptr) instance().textures().destroy_array(call, handle_of(array));
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* desc, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return api(__func__, [&](ApiCall& call) {
    const Array& found = instance().textures().array(call, handle_of(array));
    if (desc != nullptr) *desc = channel_desc_of(found);
    if (extent != nullptr) *extent = {found.extent.width, found.extent.height, found.extent.depth};
    if (flags != nullptr) *flags = found.flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* desc, cudaArray_const_t array) {
  return api(__func__, [&](ApiCall& call) {
    call.output(desc, "desc") =
        channel_desc_of(instance().textures().array(call, handle_of(array)));
  });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* pTexObject,
                                    const cudaResourceDesc* pResDesc,
                                    const cudaTextureDesc* pTexDesc,
                                    const cudaResourceViewDesc* pResViewDesc) {
  return api(__func__, [&](ApiCall& call) {
    call.output(pTexObject, "pTexObject") = 0;
    call.require_argument(pResDesc != nullptr, "pResDesc");
    call.require_argument(pTexDesc != nullptr, "pTexDesc");
    if (pResViewDesc != nullptr) throw Unsupported("texture resource views");
    const Texels texels = texels_of(call, *pResDesc);
    *pTexObject = instance().textures().create(call, texels, sampling_of(call, *pTexDesc),
                                               TextureDescription{*pResDesc, *pTexDesc});
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject) {
  return api(__func__, [&](ApiCall& call) {
    if (texObject != 0) instance().textures().destroy(call, texObject);
  });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* pResDesc,
                                             cudaTextureObject_t texObject) {
  return api(__func__, [&](ApiCall& call) {
    call.output(pResDesc, "pResDesc") = description_of(call, texObject).resource;
  });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* pTexDesc,
                                            cudaTextureObject_t texObject) {
  return api(__func__, [&](ApiCall& call) {
    call.output(pTexDesc, "pTexDesc") = description_of(call, texObject).texture;
  });
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
