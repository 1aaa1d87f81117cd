#include "sim/runtime/report.h"

#include <nlohmann/json.hpp>
#include <set>

#include "sim/runtime/calls/host_site.h"

namespace warpbook::sim::runtime {
namespace {

using nlohmann::json;

constexpr std::size_t kMaxLaunches = 1000;
constexpr std::size_t kMaxDetailedLaunchesPerKernel = 32;
constexpr std::size_t kMaxTimelineEntries = 10000;
constexpr std::size_t kMaxAllocations = 1000;
constexpr std::size_t kMaxUnsupportedSites = 8;

json dim_json(Dim3 dim) { return json::array({dim.x, dim.y, dim.z}); }

json site_json(const Site& site) {
  json result;
  result["role"] = site.role;
  json& lines = result["lines"] = json::array();
  for (const SourceLine& at : site.device) {
    json& line = lines.emplace_back();
    line["file"] = at.file;
    line["line"] = at.line;
    line["column"] = at.column;
  }
  json& frames = result["frames"] = json::array();
  for (const std::uintptr_t address : site.host) {
    const Frame& located = locate_frame(address);
    if (located.module.empty()) continue;
    json& frame = frames.emplace_back();
    frame["module"] = located.module;
    frame["offset"] = located.offset;
  }
  if (site.block) result["block"] = dim_json(*site.block);
  if (site.thread) result["thread"] = dim_json(*site.thread);
  return result;
}

json finding_json(const Finding& finding) {
  json result;
  result["kind"] = finding.kind;
  result["problem"] = finding.problem;
  result["count"] = finding.count;
  json& sites = result["sites"] = json::array();
  for (const Site& site : finding.sites) sites.push_back(site_json(site));
  json& facts = result["facts"] = json::object();
  for (const auto& [name, fact] : finding.facts) {
    const auto* number = std::get_if<std::int64_t>(&fact);
    facts[name] = number != nullptr ? json(*number) : json(std::get<std::string>(fact));
  }
  return result;
}

json buffer_json(const Buffer& buffer) {
  json result;
  result["memory"] = buffer.memory_name();
  result["device"] = buffer.device;
  result["bytes"] = buffer.size;
  if (buffer.kind == MemoryKind::kPinned) {
    result["portable"] = buffer.pin_flags.portable;
    result["mapped"] = buffer.pin_flags.mapped;
    result["write_combined"] = buffer.pin_flags.write_combined;
  }
  return result;
}

std::uint64_t distinct_bytes(const ByteSet& a, const ByteSet& b) {
  return a.count() + b.count() - a.overlap(b).count;
}

json footprints_json(const std::vector<Footprint>& footprints) {
  json buffers = json::object();
  for (const Footprint& used : footprints) {
    json& entry = buffers[used.buffer->label()] = buffer_json(*used.buffer);
    entry["read"] = distinct_bytes(used.reads, used.atomic_reads);
    entry["written"] = distinct_bytes(used.writes, used.atomic_writes);
    entry["read_through_texture"] = used.texture_bytes;
  }
  return buffers;
}

json work_json(const TimelineEntry& entry) {
  static constexpr const char* kKindNames[] = {
      "kernel", "memset", "copy_in", "copy_out", "copy_on_device", "copy_peer", "copy_on_host"};
  json result;
  result["kind"] = kKindNames[static_cast<int>(entry.work.kind)];
  result["name"] = entry.name;
  result["device"] = entry.work.device;
  result["stream"] = entry.stream;
  result["host_thread"] = entry.host_thread;
  result["start"] = entry.span.start;
  result["end"] = entry.span.end;
  result["bytes"] = entry.work.bytes;
  result["pageable"] = entry.work.pageable;
  result["in_graph"] = entry.work.in_graph;
  result["source"] = entry.source;
  result["destination"] = entry.destination;
  if (entry.work.kind == model::WorkKind::kCopyPeer) {
    result["peer"] = entry.work.peer;
    result["direct"] = entry.work.direct;
  }
  result["site"] = site_json(host_site("call", entry.site));
  return result;
}

void add_to(json& total, const json& part) {
  if (total.is_number_float() || part.is_number_float()) {
    total = total.get<double>() + part.get<double>();
  } else {
    total = total.get<std::uint64_t>() + part.get<std::uint64_t>();
  }
}

// Sums over all the records stay true, however many launches there were.
void fold_launch(json& into, json& launch) {
  for (const char* name : {"launches", "modelled_seconds", "host_seconds"}) {
    add_to(into[name], launch[name]);
  }
  for (const auto& [name, value] : launch["counters"].get_ref<json::object_t&>()) {
    json& total = into["counters"][name];
    if (total.is_null()) {
      total = value;
    } else if (name != "occupancy") {
      add_to(total, value);
    }
  }
}

}  // namespace

struct Report::Lists {
  struct KernelRecords {
    std::size_t count = 0;
    std::size_t latest = 0;  // Index into `launches`.
  };
  json launches = json::array();
  json trace = json::array();
  std::map<std::pair<std::string, int>, KernelRecords> by_kernel_and_device;
  std::vector<TimelineEntry> timeline;
  std::uint64_t timeline_omitted = 0;
  std::vector<std::shared_ptr<const Buffer>> allocations;
  std::map<std::string, std::vector<HostSite>> unsupported;
  std::set<std::string> internal_errors;
};

Report::Report() : lists_(std::make_unique<Lists>()) {}
Report::~Report() = default;

void Report::add_launch(const LaunchRecord& launch, const model::LaunchMeter* meter,
                        const std::vector<Footprint>* footprints) {
  json record;
  record["counters"] = json::object();
  if (meter != nullptr) meter->describe(record);
  record["launches"] = 1;
  record["modelled_seconds"] = launch.modelled_seconds;
  record["host_seconds"] = launch.host_seconds;

  Lists::KernelRecords& earlier = lists_->by_kernel_and_device[{launch.kernel, launch.device}];
  if (earlier.count > 0 && lists_->launches.size() >= kMaxLaunches) {
    return fold_launch(lists_->launches[earlier.latest], record);
  }
  if (++earlier.count > kMaxDetailedLaunchesPerKernel || meter == nullptr) {
    record["lines"] = json::array();
  }
  earlier.latest = lists_->launches.size();
  record["kernel"] = launch.kernel;
  record["device"] = launch.device;
  record["stream"] = launch.stream;
  record["grid"] = dim_json(launch.grid);
  record["block"] = dim_json(launch.block);
  record["shared_bytes"] = launch.shared_bytes;
  record["site"] = site_json(host_site("launch", launch.site));
  record["sampled"] = launch.sampled;
  record["lower_bound"] = launch.lower_bound;
  if (footprints != nullptr) record["buffers"] = footprints_json(*footprints);
  lists_->launches.push_back(std::move(record));
}

void Report::set_trace(const Tracer& tracer) { lists_->trace = tracer.steps(); }

void Report::add_work(const TimelineEntry& entry) {
  if (lists_->timeline.size() < kMaxTimelineEntries) {
    lists_->timeline.push_back(entry);
  } else {
    ++lists_->timeline_omitted;
  }
}

void Report::add_allocation(const Buffer& buffer) {
  if (lists_->allocations.size() < kMaxAllocations) {
    lists_->allocations.push_back(buffer.shared_from_this());
  }
}

void Report::add_unsupported(const std::string& what, const HostSite& site) {
  std::vector<HostSite>& sites = lists_->unsupported[what];
  if (sites.size() < kMaxUnsupportedSites &&
      std::find(sites.begin(), sites.end(), site) == sites.end()) {
    sites.push_back(site);
  }
}

void Report::add_internal_error(const std::string& what) { lists_->internal_errors.insert(what); }

bool Report::has_unsupported() const {
  return !lists_->unsupported.empty() || !lists_->internal_errors.empty();
}

std::string Report::to_json() const {
  json report;
  report["format"] = 1;
  for (const char* list : {"findings", "notes", "unsupported", "timeline", "allocations"}) {
    report[list] = json::array();
  }
  for (const Finding& finding : findings.findings()) {
    report[finding.is_note ? "notes" : "findings"].push_back(finding_json(finding));
  }
  for (const auto& [what, sites] : lists_->unsupported) {
    json& entry = report["unsupported"].emplace_back();
    entry["what"] = what;
    for (const HostSite& site : sites) entry["sites"].push_back(site_json(host_site("call", site)));
  }
  for (const TimelineEntry& entry : lists_->timeline) {
    report["timeline"].push_back(work_json(entry));
  }
  for (const auto& buffer : lists_->allocations) {
    json& entry = report["allocations"].emplace_back(buffer_json(*buffer));
    entry["name"] = buffer->label();
    entry["site"] = site_json(host_site("allocated", buffer->allocated_at));
  }
  json& calls = report["api_calls"] = json::object();
  for (const auto& [name, count] : api_calls) calls[name] = count;
  report["internal_errors"] = lists_->internal_errors;
  report["launches"] = lists_->launches;
  report["trace"] = lists_->trace;
  report["timeline_omitted"] = lists_->timeline_omitted;
  report["sampled"] = sampled;
  report["injected"] = injected;
  report["work_pending"] = work_pending;
  report["sticky_error"] = sticky_error;
  report["crash_signal"] = crash_signal;
  report["modelled_seconds"] = modelled_seconds;
  return report.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace warpbook::sim::runtime
