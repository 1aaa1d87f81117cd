// The one call of the driver's API that kernels need, and the runtime's ways to reach it.
#include <cuda.h>

#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>

#include "sim/core/tensor_map.h"
#include "sim/runtime/api/entry.h"

namespace warpbook::sim::runtime {
namespace {

static_assert(same_number(TensorType::kTf32Flushed, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ));

// A value that is too large for its field stays too large for the rules.
std::uint8_t saturated_byte(std::uint32_t value) { return std::min(value, 255U); }

cudaError_t find_entry_point(const char* name, const char* symbol, void** function,
                             unsigned version, cudaDriverEntryPointQueryResult* status) {
  constexpr unsigned kFirstWithTensorMaps = 12000;
  return query(name, [&](ApiCall& call) {
    call.require_argument(symbol != nullptr, "symbol");
    if (std::string_view(symbol) != "cuTensorMapEncodeTiled") {
      throw Unsupported(std::string("the driver's function ") + symbol);
    }
    const bool exists = version >= kFirstWithTensorMaps;
    call.output(function, "funcPtr") =
        exists ? reinterpret_cast<void*>(cuTensorMapEncodeTiled) : nullptr;
    if (status == nullptr) return;
    *status = exists ? cudaDriverEntryPointSuccess : cudaDriverEntryPointVersionNotSufficent;
  });
}

}  // namespace

extern "C" {

CUresult cuTensorMapEncodeTiled(CUtensorMap* tensorMap, CUtensorMapDataType tensorDataType,
                                cuuint32_t tensorRank, void* globalAddress,
                                const cuuint64_t* globalDim, const cuuint64_t* globalStrides,
                                const cuuint32_t* boxDim, const cuuint32_t* elementStrides,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion l2Promotion,
                                CUtensorMapFloatOOBfill oobFill) {
  const auto encode = [&](ApiCall& call) {
    call.require_argument(tensorMap != nullptr, "tensorMap");
    call.require_argument(globalDim != nullptr, "globalDim");
    call.require_argument(globalStrides != nullptr, "globalStrides");
    call.require_argument(boxDim != nullptr, "boxDim");
    call.require_argument(elementStrides != nullptr, "elementStrides");
    call.require_argument(l2Promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B, "l2Promotion");
    if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE) {
      call.require_argument(interleave <= CU_TENSOR_MAP_INTERLEAVE_32B && tensorRank >= 3,
                            "interleave");
      throw Unsupported("a tensor map with an interleaved layout");
    }
    TensorMap map{.address = address_of(globalAddress),
                  .rank = saturated_byte(tensorRank),
                  .type = static_cast<TensorType>(saturated_byte(tensorDataType)),
                  .swizzle = saturated_byte(swizzle),
                  .fills_nan = saturated_byte(oobFill)};
    for (int axis = 0; axis < map.rank && map.rank <= TensorMap::kMaxRank; ++axis) {
      map.sizes[axis] = globalDim[axis];
      map.box[axis] = boxDim[axis];
      map.steps[axis] = saturated_byte(elementStrides[axis]);
      if (axis > 0) map.strides[axis - 1] = globalStrides[axis - 1];
    }
    if (std::optional<Facts> rule = map.broken_rule()) {
      call.fail(CudaError::kInvalidValue, FindingType::kInvalidApiBadTensorMap, *std::move(rule));
    }
    std::memset(tensorMap, 0, sizeof *tensorMap);
    std::memcpy(tensorMap, &map, sizeof map);
  };
  // The errors that this can give have the same numbers in both APIs.
  return static_cast<CUresult>(query(__func__, encode));
}

// A program's macro for checking that call needs these two.
CUresult cuGetErrorName(CUresult error, const char** pStr) {
  *pStr = error == CUDA_SUCCESS               ? "CUDA_SUCCESS"
          : error == CUDA_ERROR_INVALID_VALUE ? "CUDA_ERROR_INVALID_VALUE"
                                              : "CUDA_ERROR_NOT_SUPPORTED";
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char** pStr) {
  *pStr = cudaGetErrorString(static_cast<cudaError_t>(error));
  return CUDA_SUCCESS;
}

cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** funcPtr,
                                    unsigned long long /*flags*/,
                                    cudaDriverEntryPointQueryResult* driverStatus) {
  return find_entry_point(__func__, symbol, funcPtr, CUDART_VERSION, driverStatus);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** funcPtr,
                                             unsigned cudaVersion, unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* driverStatus) {
  return find_entry_point(__func__, symbol, funcPtr, cudaVersion, driverStatus);
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
