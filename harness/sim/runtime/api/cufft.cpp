// The stand-ins for cuFFT.
#include <algorithm>

#include "sim/libraries/fourier.h"
#include "sim/libraries/include/cufftXt.h"
#include "sim/runtime/api/library_call.h"

namespace warpbook::sim::runtime {
namespace {

struct TransformType {
  cufftType type;
  const char* name;
  libraries::NumberType numbers;
  bool complex_input, complex_output;
};

const TransformType* find_transform(int type) {
  using libraries::kNumberType;
  static constexpr TransformType kTypes[] = {
      {CUFFT_C2C, "CUFFT_C2C", kNumberType<float>, true, true},
      {CUFFT_R2C, "CUFFT_R2C", kNumberType<float>, false, true},
      {CUFFT_C2R, "CUFFT_C2R", kNumberType<float>, true, false},
      {CUFFT_Z2Z, "CUFFT_Z2Z", kNumberType<double>, true, true},
      {CUFFT_D2Z, "CUFFT_D2Z", kNumberType<double>, false, true},
      {CUFFT_Z2D, "CUFFT_Z2D", kNumberType<double>, true, false}};
  const auto found = std::ranges::find(kTypes, type, &TransformType::type);
  return found != std::end(kTypes) ? found : nullptr;
}

std::optional<cufftType> transform_between(cudaDataType input, cudaDataType output) {
  if (input == CUDA_C_32F && output == CUDA_C_32F) return CUFFT_C2C;
  if (input == CUDA_R_32F && output == CUDA_C_32F) return CUFFT_R2C;
  if (input == CUDA_C_32F && output == CUDA_R_32F) return CUFFT_C2R;
  if (input == CUDA_C_64F && output == CUDA_C_64F) return CUFFT_Z2Z;
  if (input == CUDA_R_64F && output == CUDA_C_64F) return CUFFT_D2Z;
  if (input == CUDA_C_64F && output == CUDA_R_64F) return CUFFT_Z2D;
  return std::nullopt;
}

#define WARPBOOK_NAMED(result) result, #result

void require_plan_argument(ApiCall& call, bool is_valid, const char* argument, cufftResult result,
                           const char* result_name) {
  if (is_valid) return;
  reject(call, result, result_name, FindingType::kInvalidApiBadArgument,
         {{fact::kArgument, argument}});
}

// How cufftPlanMany is told where the elements of one side lie.
struct Embedding {
  std::vector<std::int64_t> sizes;  // Empty if they are packed.
  std::int64_t stride = 1;
  std::int64_t distance = 0;  // Between the signals of a batch.
};

struct PlanRequest {
  std::vector<std::int64_t> sizes;  // The one that varies slowest comes first.
  cufftType type;
  std::int64_t batch = 1;
  Embedding input = {}, output = {};
};

libraries::Layout side_layout(const PlanRequest& request, bool is_input, bool in_place) {
  const TransformType& type = *find_transform(request.type);
  libraries::Layout layout{type.numbers};
  layout.is_complex = is_input ? type.complex_input : type.complex_output;
  const bool is_packed = request.input.sizes.empty() || request.output.sizes.empty();
  const Embedding embedding = is_packed ? Embedding{} : is_input ? request.input : request.output;
  std::int64_t stride = embedding.stride;
  const std::size_t rank = request.sizes.size();
  for (std::size_t axis = 0; axis < rank; ++axis) {
    std::int64_t count = request.sizes[rank - 1 - axis], room = count;
    if (axis == 0 && type.complex_input != type.complex_output) {
      const std::int64_t half = count / 2 + 1;
      if (in_place) room = 2 * half;  // A row of reals leaves room for its spectrum.
      if (layout.is_complex) room = count = half;
    }
    layout.axes[axis] = {count, stride};
    if (!is_packed) room = embedding.sizes[rank - 1 - axis];
    stride = static_cast<std::int64_t>(
        std::clamp(static_cast<double>(stride) * static_cast<double>(room), -0x1p52, 0x1p52));
  }
  layout.axes[libraries::Layout::kBatch] = {request.batch, is_packed ? stride : embedding.distance};
  return layout;
}

void make_plan(ApiCall& call, FftPlan& plan, const PlanRequest& request) {
  const auto is_positive = [](std::int64_t size) { return size > 0; };
  require_plan_argument(call, plan.type == 0, "plan, which is made already",
                        WARPBOOK_NAMED(CUFFT_INVALID_PLAN));
  require_plan_argument(call, !request.sizes.empty(), "rank", WARPBOOK_NAMED(CUFFT_INVALID_VALUE));
  require_plan_argument(call, std::ranges::all_of(request.sizes, is_positive), "size",
                        WARPBOOK_NAMED(CUFFT_INVALID_SIZE));
  require_plan_argument(call, request.batch > 0, "batch", WARPBOOK_NAMED(CUFFT_INVALID_SIZE));
  require_plan_argument(call, find_transform(request.type) != nullptr, "type",
                        WARPBOOK_NAMED(CUFFT_INVALID_TYPE));
  instance().streams().captures().require_unsafe_calls_allowed(call);  // It allocates.
  plan.type = request.type;
  plan.out_of_place = {side_layout(request, true, false), side_layout(request, false, false)};
  plan.in_place = {side_layout(request, true, true), side_layout(request, false, true)};
  call.now().seconds += libraries::kMakePlanSeconds;
}

template <typename Size>
std::vector<std::int64_t> sizes_of(int rank, const Size* sizes) {
  if (rank < 1 || rank > 3 || sizes == nullptr) return {};
  return {sizes, sizes + rank};
}

// Without a request, the plan is left to be made later.
cufftResult new_plan(const char* name, cufftHandle* handle,
                     const std::optional<PlanRequest>& request) {
  return library_call(name, CUFFT_INTERNAL_ERROR, [&](ApiCall& call) {
    require_plan_argument(call, handle != nullptr, "plan", WARPBOOK_NAMED(CUFFT_INVALID_VALUE));
    FftPlan plan;
    if (request) make_plan(call, plan, *request);
    *handle = static_cast<cufftHandle>(instance().libraries().fft_plans().add(call, plan));
  });
}

// Runs `body(ApiCall&, FftPlan&)`.
template <typename Body>
cufftResult with_plan(const char* name, cufftHandle handle, const Body& body) {
  return library_call(name, CUFFT_EXEC_FAILED, [&](ApiCall& call) {
    FftPlan* const plan = instance().libraries().fft_plans().find(handle);
    if (plan == nullptr) {
      reject(call, WARPBOOK_NAMED(CUFFT_INVALID_PLAN), FindingType::kInvalidApiBadHandle,
             {{fact::kHandle, "plan"}});
    }
    body(call, *plan);
  });
}

// The stand-ins need no work area.
cufftResult complete_plan(const char* name, cufftHandle handle, const PlanRequest& request,
                          size_t* work_bytes) {
  return with_plan(name, handle, [&](ApiCall& call, FftPlan& plan) {
    require_plan_argument(call, work_bytes != nullptr, "workSize",
                          WARPBOOK_NAMED(CUFFT_INVALID_VALUE));
    make_plan(call, plan, request);
    *work_bytes = 0;
  });
}

cufftResult execute_plan(const char* name, cufftHandle handle, cufftType type, void* idata,
                         void* odata, int sign) {
  return with_plan(name, handle, [&](ApiCall& call, FftPlan& plan) {
    require_plan_argument(call, plan.type != 0, "plan, which is not made yet",
                          WARPBOOK_NAMED(CUFFT_INVALID_PLAN));
    if (plan.type != type) {  // cuFFT accepts it, and gives garbage.
      return call.report(call.finding(FindingType::kInvalidApiWrongPlan,
                                      {{fact::kReason, find_transform(plan.type)->name}}));
    }
    if (plan.device != call.device()) {
      reject(call, WARPBOOK_NAMED(CUFFT_INVALID_DEVICE), FindingType::kInvalidApiWrongDevice,
             {{fact::kHandle, "plan"},
              {fact::kDevice, plan.device},
              {fact::kCurrentDevice, call.device()}});
    }
    require_plan_argument(call, sign == CUFFT_FORWARD || sign == CUFFT_INVERSE, "direction",
                          WARPBOOK_NAMED(CUFFT_INVALID_VALUE));
    const FftPlan::Sides& sides = idata == odata ? plan.in_place : plan.out_of_place;
    const Operand input{"idata", address_of(idata), sides.input};
    const Operand output{"odata", address_of(odata), sides.output};
    for (const Operand& side : {input, output}) {  // Reals too are moved in pairs.
      if (side.address % (2 * side.layout.type.bytes) == 0) continue;
      reject(call, WARPBOOK_NAMED(CUFFT_INVALID_VALUE), FindingType::kInvalidPointerLibrary,
             {{fact::kArgument, side.name}, {fact::kReason, "misaligned"}});
    }
    const auto work = [input, output, sign](Operands& operands) {
      const libraries::Array from = operands.read(input);
      if (input.address != output.address) operands.require_apart(output, input);
      libraries::transform(from, operands.write(output), sign);
    };
    instance().libraries().submit(call, plan.stream,
                                  libraries::transform_effort(sides.input, sides.output), work);
  });
}

#undef WARPBOOK_NAMED

}  // namespace

extern "C" {

cufftResult cufftPlan1d(cufftHandle* plan, int nx, cufftType type, int batch) {
  return new_plan(__func__, plan, PlanRequest{{nx}, type, batch});
}

cufftResult cufftPlan2d(cufftHandle* plan, int nx, int ny, cufftType type) {
  return new_plan(__func__, plan, PlanRequest{{nx, ny}, type});
}

cufftResult cufftPlan3d(cufftHandle* plan, int nx, int ny, int nz, cufftType type) {
  return new_plan(__func__, plan, PlanRequest{{nx, ny, nz}, type});
}

cufftResult cufftPlanMany(cufftHandle* plan, int rank, int* n, int* inembed, int istride, int idist,
                          int* onembed, int ostride, int odist, cufftType type, int batch) {
  return new_plan(__func__, plan,
                  PlanRequest{sizes_of(rank, n),
                              type,
                              batch,
                              {sizes_of(rank, inembed), istride, idist},
                              {sizes_of(rank, onembed), ostride, odist}});
}

cufftResult cufftCreate(cufftHandle* plan) { return new_plan(__func__, plan, std::nullopt); }

cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, size_t* workSize) {
  return complete_plan(__func__, plan, {{nx}, type, batch}, workSize);
}

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t* workSize) {
  return complete_plan(__func__, plan, {{nx, ny}, type}, workSize);
}

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type,
                            size_t* workSize) {
  return complete_plan(__func__, plan, {{nx, ny, nz}, type}, workSize);
}

cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int* n, int* inembed, int istride,
                              int idist, int* onembed, int ostride, int odist, cufftType type,
                              int batch, size_t* workSize) {
  return complete_plan(__func__, plan,
                       {sizes_of(rank, n),
                        type,
                        batch,
                        {sizes_of(rank, inembed), istride, idist},
                        {sizes_of(rank, onembed), ostride, odist}},
                       workSize);
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, cudaDataType inputtype,
                                long long* onembed, long long ostride, long long odist,
                                cudaDataType outputtype, long long batch, size_t* workSize,
                                cudaDataType /*executiontype*/) {
  const std::optional<cufftType> type = transform_between(inputtype, outputtype);
  if (!type) {
    return with_plan(__func__, plan, [](ApiCall&, FftPlan&) {
      throw Unsupported("cuFFT on other types than floats and doubles");
    });
  }
  return complete_plan(__func__, plan,
                       {sizes_of(rank, n),
                        *type,
                        batch,
                        {sizes_of(rank, inembed), istride, idist},
                        {sizes_of(rank, onembed), ostride, odist}},
                       workSize);
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return with_plan(__func__, plan,
                   [&](ApiCall&, FftPlan& found) { found.stream = stream_of(stream); });
}

cufftResult cufftDestroy(cufftHandle plan) {
  return with_plan(__func__, plan,
                   [&](ApiCall&, FftPlan&) { instance().libraries().fft_plans().erase(plan); });
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* idata, cufftComplex* odata,
                         int direction) {
  return execute_plan(__func__, plan, CUFFT_C2C, idata, odata, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* idata, cufftComplex* odata) {
  return execute_plan(__func__, plan, CUFFT_R2C, idata, odata, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* idata, cufftReal* odata) {
  return execute_plan(__func__, plan, CUFFT_C2R, idata, odata, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* idata, cufftDoubleComplex* odata,
                         int direction) {
  return execute_plan(__func__, plan, CUFFT_Z2Z, idata, odata, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* idata, cufftDoubleComplex* odata) {
  return execute_plan(__func__, plan, CUFFT_D2Z, idata, odata, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* idata, cufftDoubleReal* odata) {
  return execute_plan(__func__, plan, CUFFT_Z2D, idata, odata, CUFFT_INVERSE);
}

}  // extern "C"

}  // namespace warpbook::sim::runtime
