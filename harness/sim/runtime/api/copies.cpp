// Each form of copy and memset, turned into rows.
#include "sim/runtime/api/copies.h"

namespace warpbook::sim::runtime {
namespace {

using std::size_t;

static_assert(same_number(Direction::kHostToHost, cudaMemcpyHostToHost) &&
              same_number(Direction::kHostToDevice, cudaMemcpyHostToDevice) &&
              same_number(Direction::kDeviceToHost, cudaMemcpyDeviceToHost) &&
              same_number(Direction::kDeviceToDevice, cudaMemcpyDeviceToDevice) &&
              same_number(Direction::kInferred, cudaMemcpyDefault));

// The stream of a call that ends in Async, or kBlocking for the others.
using AsyncStream = std::optional<cudaStream_t>;
constexpr AsyncStream kBlocking = std::nullopt;

Queue queue_of(AsyncStream async) {
  return {stream_of(async.value_or(nullptr)), async.has_value()};
}

Direction direction_of(cudaMemcpyKind kind) { return static_cast<Direction>(kind); }

void queue_copy(ApiCall& call, const Copy& copy, AsyncStream async) {
  instance().transfers().copy(call, copy, queue_of(async));
}

void copy_rows(ApiCall& call, Rows destination, Rows source, Shape shape, cudaMemcpyKind kind,
               AsyncStream async) {
  queue_copy(call, {destination, source, shape, direction_of(kind)}, async);
}

Rows rows_at(const void* pointer, size_t pitch = 0) { return {address_of(pointer), pitch, 0}; }

Rows pitched_rows(ApiCall& call, const void* pointer, size_t pitch, Shape shape) {
  const bool one_row = shape.height == 1 && shape.depth == 1;
  if (pitch < shape.width && shape.height != 0 && !(one_row && pitch == 0)) {
    call.fail(one_row ? CudaError::kInvalidValue : CudaError::kInvalidPitchValue,
              FindingType::kInvalidApiBadPitch,
              {{fact::kPitch, pitch}, {fact::kWidth, shape.width}});
  }
  return rows_at(pointer, pitch);
}

Rows volume_rows(ApiCall& call, const cudaPitchedPtr& volume, cudaPos at, Shape shape) {
  Rows rows = pitched_rows(call, volume.ptr, volume.pitch,
                           {saturating_sum(at.x, shape.width), shape.height, shape.depth});
  if (shape.depth > 1 && volume.ysize < shape.height) {
    call.fail(CudaError::kInvalidPitchValue, FindingType::kInvalidApiBadArgument,
              {{fact::kArgument, "ysize"}});
  }
  rows.slice_pitch = volume.pitch * volume.ysize;
  rows.address += at.x + at.y * rows.pitch + at.z * rows.slice_pitch;
  return rows;
}

const Array& array_of(ApiCall& call, cudaArray_const_t handle) {
  return instance().textures().array(call, handle_of(handle));
}

// `at.x` is in bytes.
Rows array_rows(ApiCall& call, cudaArray_const_t handle, cudaPos at, Shape shape,
                const char* side) {
  const Array& array = array_of(call, handle);
  const Rows rows{0, array.row_bytes(), array.row_bytes() * array.rows()};
  const std::uint64_t offset = at.x + at.y * rows.pitch + at.z * rows.slice_pitch;
  if (saturating_sum(at.x, shape.width) > rows.pitch ||
      saturating_sum(at.y, shape.height) > array.rows() ||
      saturating_sum(at.z, shape.depth) > array.slices()) {
    fail_out_of_bounds(call, *array.buffer, offset, shape.width * shape.height * shape.depth, side);
  }
  return {array.buffer->base + offset, rows.pitch, rows.slice_pitch};
}

// For the deprecated copies, which treat an array as one long row.
Rows flat_array_rows(ApiCall& call, cudaArray_const_t handle, size_t x, size_t y,
                     const char* side) {
  return array_rows(call, handle, {x, y, 0}, {0, 1, 1}, side);
}

Rows symbol_rows(ApiCall& call, const void* symbol, size_t offset, size_t count, const char* side) {
  const Buffer& variable = instance().modules().variable(call, symbol);
  if (count != 0 && !variable.contains(variable.base + offset, count)) {
    fail_out_of_bounds(call, variable, offset, count, side);
  }
  return {variable.base + offset};
}

// For a symbol or an array, which is always on a device.
void require_direction(ApiCall& call, cudaMemcpyKind kind, cudaMemcpyKind usual) {
  if (kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault) return;
  call.fail(CudaError::kInvalidMemcpyDirection, FindingType::kInvalidApiBadArgument,
            {{fact::kArgument, "kind"}});
}

cudaError_t copy_1d(const char* name, void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                    AsyncStream async) {
  return api(name,
             [&](ApiCall& call) { queue_copy(call, linear_copy(dst, src, count, kind), async); });
}

cudaError_t copy_peer(const char* name, void* dst, int dst_device, const void* src, int src_device,
                      size_t count, AsyncStream async) {
  return api(name, [&](ApiCall& call) {
    instance().devices().at(call, dst_device);
    instance().devices().at(call, src_device);
    copy_rows(call, rows_at(dst), rows_at(src), {count}, cudaMemcpyDeviceToDevice, async);
  });
}

cudaError_t copy_2d(const char* name, void* dst, size_t dpitch, const void* src, size_t spitch,
                    Shape shape, cudaMemcpyKind kind, AsyncStream async) {
  return api(name, [&](ApiCall& call) {
    copy_rows(call, pitched_rows(call, dst, dpitch, shape), pitched_rows(call, src, spitch, shape),
              shape, kind, async);
  });
}

cudaError_t copy_to_array(const char* name, cudaArray_t dst, cudaPos at, const void* src,
                          size_t spitch, Shape shape, cudaMemcpyKind kind, AsyncStream async) {
  return api(name, [&](ApiCall& call) {
    require_direction(call, kind, cudaMemcpyHostToDevice);
    copy_rows(call, array_rows(call, dst, at, shape, "destination"),
              pitched_rows(call, src, spitch, shape), shape, kind, async);
  });
}

cudaError_t copy_from_array(const char* name, void* dst, size_t dpitch, cudaArray_const_t src,
                            cudaPos at, Shape shape, cudaMemcpyKind kind, AsyncStream async) {
  return api(name, [&](ApiCall& call) {
    require_direction(call, kind, cudaMemcpyDeviceToHost);
    copy_rows(call, pitched_rows(call, dst, dpitch, shape),
              array_rows(call, src, at, shape, "source"), shape, kind, async);
  });
}

cudaError_t copy_3d(const char* name, const cudaMemcpy3DParms* p, AsyncStream async) {
  return api(name, [&](ApiCall& call) { queue_copy(call, volume_copy(call, p), async); });
}

cudaError_t copy_to_symbol(const char* name, const void* symbol, const void* src, size_t count,
                           size_t offset, cudaMemcpyKind kind, AsyncStream async) {
  return api(name, [&](ApiCall& call) {
    queue_copy(call, to_symbol_copy(call, symbol, src, count, offset, kind), async);
  });
}

cudaError_t copy_from_symbol(const char* name, void* dst, const void* symbol, size_t count,
                             size_t offset, cudaMemcpyKind kind, AsyncStream async) {
  return api(name, [&](ApiCall& call) {
    queue_copy(call, from_symbol_copy(call, dst, symbol, count, offset, kind), async);
  });
}

cudaError_t fill(const char* name, cudaPitchedPtr volume, int value, cudaExtent extent,
                 AsyncStream async) {
  return api(name, [&](ApiCall& call) {
    const Fill fill{{address_of(volume.ptr), volume.pitch, volume.pitch * volume.ysize},
                    {extent.width, extent.height, extent.depth},
                    static_cast<std::uint32_t>(value)};
    instance().transfers().fill(call, fill, queue_of(async));
  });
}

}  // namespace

Copy linear_copy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
  return {rows_at(dst), rows_at(src), {count}, direction_of(kind)};
}

Copy volume_copy(ApiCall& call, const cudaMemcpy3DParms* p) {
  call.require_argument(p != nullptr, "p");
  call.require_argument((p->srcArray == nullptr) != (p->srcPtr.ptr == nullptr), "srcArray");
  call.require_argument((p->dstArray == nullptr) != (p->dstPtr.ptr == nullptr), "dstArray");
  // Where an array takes part, widths count its elements.
  cudaArray* const array = p->srcArray != nullptr ? p->srcArray : p->dstArray;
  const size_t unit = array != nullptr ? array_of(call, array).element_bytes : 1;
  call.require_argument(p->dstArray == nullptr || array_of(call, p->dstArray).element_bytes == unit,
                        "dstArray");
  const Shape shape{saturating_product(p->extent.width, unit), p->extent.height, p->extent.depth};
  const auto rows = [&](cudaArray_t handle, const cudaPitchedPtr& volume, cudaPos at,
                        const char* side) {
    return handle != nullptr ? array_rows(call, handle, {at.x * unit, at.y, at.z}, shape, side)
                             : volume_rows(call, volume, at, shape);
  };
  return {rows(p->dstArray, p->dstPtr, p->dstPos, "destination"),
          rows(p->srcArray, p->srcPtr, p->srcPos, "source"), shape, direction_of(p->kind)};
}

Copy to_symbol_copy(ApiCall& call, const void* symbol, const void* src, size_t count, size_t offset,
                    cudaMemcpyKind kind) {
  require_direction(call, kind, cudaMemcpyHostToDevice);
  return {symbol_rows(call, symbol, offset, count, "destination"),
          rows_at(src),
          {count},
          direction_of(kind)};
}

Copy from_symbol_copy(ApiCall& call, void* dst, const void* symbol, size_t count, size_t offset,
                      cudaMemcpyKind kind) {
  require_direction(call, kind, cudaMemcpyDeviceToHost);
  return {rows_at(dst),
          symbol_rows(call, symbol, offset, count, "source"),
          {count},
          direction_of(kind)};
}

extern "C" {

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
  return copy_1d(__func__, dst, src, count, kind, kBlocking);
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_1d(__func__, dst, src, count, kind, stream);
}

cudaError_t cudaMemcpyPeer(void* dst, int dstDevice, const void* src, int srcDevice, size_t count) {
  return copy_peer(__func__, dst, dstDevice, src, srcDevice, count, kBlocking);
}

cudaError_t cudaMemcpyPeerAsync(void* dst, int dstDevice, const void* src, int srcDevice,
                                size_t count, cudaStream_t stream) {
  return copy_peer(__func__, dst, dstDevice, src, srcDevice, count, stream);
}

cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return copy_2d(__func__, dst, dpitch, src, spitch, {width, height}, kind, kBlocking);
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_2d(__func__, dst, dpitch, src, spitch, {width, height}, kind, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                size_t spitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_to_array(__func__, dst, {wOffset, hOffset, 0}, src, spitch, {width, height}, kind,
                       kBlocking);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset,
                                     const void* src, size_t spitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_array(__func__, dst, {wOffset, hOffset, 0}, src, spitch, {width, height}, kind,
                       stream);
}

cudaError_t cudaMemcpy2DFromArray(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                  size_t hOffset, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return copy_from_array(__func__, dst, dpitch, src, {wOffset, hOffset, 0}, {width, height}, kind,
                         kBlocking);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* dst, size_t dpitch, cudaArray_const_t src,
                                       size_t wOffset, size_t hOffset, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_from_array(__func__, dst, dpitch, src, {wOffset, hOffset, 0}, {width, height}, kind,
                         stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                     cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return api(__func__, [&](ApiCall& call) {
    require_direction(call, kind, cudaMemcpyDeviceToDevice);
    const Shape shape{width, height};
    copy_rows(call, array_rows(call, dst, {wOffsetDst, hOffsetDst, 0}, shape, "destination"),
              array_rows(call, src, {wOffsetSrc, hOffsetSrc, 0}, shape, "source"), shape, kind,
              kBlocking);
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                              size_t count, cudaMemcpyKind kind) {
  return api(__func__, [&](ApiCall& call) {
    copy_rows(call, flat_array_rows(call, dst, wOffset, hOffset, "destination"), rows_at(src),
              {count}, kind, kBlocking);
  });
}

cudaError_t cudaMemcpyFromArray(void* dst, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                size_t count, cudaMemcpyKind kind) {
  return api(__func__, [&](ApiCall& call) {
    copy_rows(call, rows_at(dst), flat_array_rows(call, src, wOffset, hOffset, "source"), {count},
              kind, kBlocking);
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* p) { return copy_3d(__func__, p, kBlocking); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* p, cudaStream_t stream) {
  return copy_3d(__func__, p, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_to_symbol(__func__, symbol, src, count, offset, kind, kBlocking);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_symbol(__func__, symbol, src, count, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_from_symbol(__func__, dst, symbol, count, offset, kind, kBlocking);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_from_symbol(__func__, dst, symbol, count, offset, kind, stream);
}

cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
  return fill(__func__, {devPtr, count, count, 1}, value, {count, 1, 1}, kBlocking);
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
  return fill(__func__, {devPtr, count, count, 1}, value, {count, 1, 1}, stream);
}

cudaError_t cudaMemset2D(void* devPtr, size_t pitch, int value, size_t width, size_t height) {
  return fill(__func__, {devPtr, pitch, width, height}, value, {width, height, 1}, kBlocking);
}

cudaError_t cudaMemset2DAsync(void* devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill(__func__, {devPtr, pitch, width, height}, value, {width, height, 1}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent) {
  return fill(__func__, pitchedDevPtr, value, extent, kBlocking);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill(__func__, pitchedDevPtr, value, extent, stream);
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
