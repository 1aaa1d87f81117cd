#include "sim/runtime/calls/api_call.h"

namespace warpbook::sim::runtime {
namespace {

const char* error_name(CudaError error) {
  switch (error) {
#define WARPBOOK_NAME(name, number) \
  case CudaError::k##name:          \
    return "cudaError" #name;
    WARPBOOK_CUDA_ERRORS(WARPBOOK_NAME)
#undef WARPBOOK_NAME
    case CudaError::kSuccess:
      break;
  }
  throw InternalError("a call failed with an error that has no name");
}

}  // namespace

void ApiCall::spend(model::HostCall cost, std::uint64_t amount) {
  thread_.now.seconds += model::host_seconds(cost, amount);
}

const HostSite& ApiCall::site() {
  if (site_.empty()) site_ = capture_host_site();
  return site_;
}

Finding ApiCall::finding(FindingType type, Facts facts) {
  facts.set(fact::kCall, name_);
  Finding finding(type, {host_site(role_, site())}, std::move(facts));
  describe_graph(finding);
  return finding;
}

void ApiCall::describe_graph(Finding& finding) {
  if (graph_node_ == nullptr) return;
  finding.sites.push_back(host_site("recorded", *graph_node_));
  finding.sites.push_back(host_site("replayed", site()));
}

void ApiCall::report(Finding finding) {
  // After a refusal the program holds handles that we never made, which is not its mistake.
  if (!region_.report().has_unsupported()) region_.add(std::move(finding));
}

void ApiCall::fail(CudaError error, Finding finding) {
  finding.facts.set(fact::kError, error_name(error));
  report(std::move(finding));
  throw CallFailed{error};
}

void ApiCall::fail(CudaError error, FindingType type, Facts facts) {
  fail(error, finding(type, std::move(facts)));
}

void ApiCall::require_argument(bool is_valid, const char* argument) {
  if (!is_valid)
    fail(CudaError::kInvalidValue, FindingType::kInvalidApiBadArgument,
         {{fact::kArgument, argument}});
}

}  // namespace warpbook::sim::runtime
