// Tensor maps, made through the runtime so that no driver library need be linked.
#pragma once

#include <cuda.h>

#include "samples.h"

struct TensorShape {
  CUtensorMapDataType type = CU_TENSOR_MAP_DATA_TYPE_UINT32;
  unsigned rank = 2;
  cuuint64_t sizes[5] = {};
  cuuint64_t strides[4] = {};
  cuuint32_t box[5] = {};
  cuuint32_t steps[5] = {1, 1, 1, 1, 1};
  CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE;
  CUtensorMapFloatOOBfill fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;
};

inline CUtensorMap map_of(const TensorShape& shape, void* data) {
  void* function = nullptr;
  check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000,
                                         cudaEnableDefault));
  CUtensorMap map;
  const CUresult status = reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function)(
      &map, shape.type, shape.rank, data, shape.sizes, shape.strides, shape.box, shape.steps,
      CU_TENSOR_MAP_INTERLEAVE_NONE, shape.swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE, shape.fill);
  check(static_cast<cudaError_t>(status));
  return map;
}
