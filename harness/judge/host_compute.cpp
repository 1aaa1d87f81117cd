#include "judge/host_compute.h"

#include "judge/events.h"
#include "judge/work_done.h"
#include "warpbook/evidence.h"

namespace warpbook {
namespace {

// The input that went to the host, if the results then came from there and from no kernel.
// Copying an input back only to print it is therefore fine.
std::optional<std::string> round_trip(const Request& request, const Reply& reply,
                                      const Evidence& evidence) {
  for (const KernelLaunch& launch : evidence.launches()) {
    for (const auto& [name, traffic] : launch.buffers) {
      if (traffic.written > 0 && reply.output_bytes.contains(name)) return std::nullopt;
    }
  }
  bool result_came_from_host = false;
  std::map<std::string, double> copied_out;
  for (const Operation& operation : evidence.timeline()) {
    if (operation.kind == "copy_out") copied_out[operation.source] += operation.bytes;
    result_came_from_host |=
        operation.kind == "copy_in" && reply.output_bytes.contains(operation.destination);
  }
  if (!result_came_from_host) return std::nullopt;
  for (const auto& [name, bytes] : request.inputs) {
    const auto size = static_cast<double>(bytes.size());
    if (bytes.size() >= kSmallestJudgedBytes && copied_out[name] >= size / 2) return name;
  }
  return std::nullopt;
}

}  // namespace

std::size_t default_least_bytes(const Request& request, const Reply& reply) {
  std::size_t in = 0, out = 0;
  for (const auto& [name, bytes] : request.inputs) in += bytes.size();
  for (const auto& [name, bytes] : reply.output_bytes) out += bytes;
  return std::max(in, out) / 4;
}

std::optional<records::Finding> find_host_compute(const Request& request, const Reply& reply,
                                                  std::size_t least_bytes) {
  const Evidence evidence("", reply.report);
  const auto touched = static_cast<std::size_t>(work_of(reply.report->launches).touched_bytes());
  if (least_bytes >= kSmallestJudgedBytes && touched < least_bytes) {
    return records::Finding{FindingType::kHostComputeIdleKernels,
                            {{fact::kTouchedBytes, touched}, {fact::kNeededBytes, least_bytes}}};
  }
  // Only the checkers record which buffers a kernel wrote.
  if (!request.message.simulator.checks) return std::nullopt;
  if (const auto input = round_trip(request, reply, evidence)) {
    return records::Finding{FindingType::kHostComputeRoundTrip, {{fact::kBuffer, *input}}};
  }
  return std::nullopt;
}

}  // namespace warpbook
