#include "sim/replay/recorder.h"

#include <algorithm>
#include <numeric>

#include "protocol/demangle.h"
#include "protocol/recording.h"
#include "sim/model/access_shape.h"
#include "sim/replay/in_flight.h"

namespace warpbook::sim {
namespace {

using records::RecordedAccess;
using records::RecordedEvent;

// An event is about as much to store and to send as this many words.
constexpr std::uint64_t kEventSize = 4;
constexpr std::uint64_t kLaunchSize = 1000;
constexpr std::uint32_t kLargestPiece = 16;
constexpr std::size_t kMostParameterWords = 64;
constexpr std::array kAccessKinds = {"load", "store", "atomic"};

bool has_line(const DeviceSite* site) {
  return site != nullptr && !site->empty() && site->front().line != 0;
}

void append_hexadecimal(std::string& text, std::span<const std::byte> bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const std::byte byte : bytes) {
    text += kDigits[std::to_integer<int>(byte) / 16];
    text += kDigits[std::to_integer<int>(byte) % 16];
  }
}

std::vector<std::uint64_t> unset_ranges(const Allocation& allocation) {
  std::vector<std::uint64_t> edges;
  if (allocation.defined == nullptr || allocation.freed) return edges;
  for (std::uint64_t at = 0; at < allocation.size; ++at) {
    const bool is_in_range = edges.size() % 2 != 0;
    if ((allocation.defined[at] == 0) != is_in_range) edges.push_back(at);
  }
  if (edges.size() % 2 != 0) edges.push_back(allocation.size);
  return edges;
}

class WarpRecorder final : public Recorder {
 public:
  explicit WarpRecorder(std::uint64_t allowance) : allowance_(allowance) {}

  records::Json recording() const override {
    const auto json = records::detail::make_json();
    encode(*json, recording_);
    return json;
  }

  void set_parameters(std::span<const std::byte> parameters, DeviceMemory& memory) override {
    parameters_.resize(std::min(parameters.size() / sizeof(std::uint32_t), kMostParameterWords));
    std::copy_n(parameters.begin(), parameters_.size() * sizeof(std::uint32_t),
                reinterpret_cast<std::byte*>(parameters_.data()));
    given_.clear();
    for (std::size_t word = 0; word + 1 < parameters_.size(); word += 2) {
      const std::uint64_t address = std::uint64_t{parameters_[word + 1]} << 32 | parameters_[word];
      if (const Allocation* buffer = memory.find(address)) given_.push_back(buffer);
    }
  }

  bool wants_steps() const override { return !recording_.cut; }

  void on_launch_begin(const LaunchInfo& info) override {
    if (!spend(kLaunchSize)) return;
    info_ = info;
    site_by_pc_.assign(info.instructions.size(), kUnknown);
    array_by_id_.clear();
    running_ = {};
    in_flight_ = {};
    recording_.launches.push_back({demangled(info.kernel), info.grid, info.block, parameters_});
    for (const SharedVariable& variable : info.shared_variables) {
      launch().arrays.push_back(
          {demangled(variable.name), "shared", variable.size, variable.offset, {0, variable.size}});
    }
    // An output that no thread reaches must still be shown.
    for (const Allocation* buffer : given_) array_of(*buffer);
  }

  void on_steps(const WarpStep& step, std::uint32_t count) override {
    advance_to(running_.end);
    running_ = {step, step.pc + count};
  }

  void on_access(const WarpStep& step, const WarpAccess& access) override {
    if (recording_.cut || access.space == MemorySpace::kLocal) return;
    const std::size_t size = access.bytes_per_lane;
    const auto array = find_array(access.allocation, (*access.offset)[first_of(step.active)]);
    if (!array || !spend(std::popcount(step.active) * ((size + 3) / 4))) return;
    RecordedAccess record = begin_access(step.pc, *array, size);
    const std::uint64_t start = launch().arrays[*array].shared_offset;
    std::string& values = record.values.emplace();
    model::for_each_lane(step.active, [&](int lane) {
      const std::uint64_t offset = (*access.offset)[lane];
      record.offsets.push_back(static_cast<std::int64_t>(offset - start));
      const bool is_stored = access.kind == AccessKind::kStore && access.stored != nullptr;
      append_hexadecimal(values,
                         {is_stored ? access.stored + size * lane : access.memory + offset, size});
    });
    if (access.space == MemorySpace::kShared && access.kind != AccessKind::kAtomic) {
      const model::Wavefronts passes = model::shared_wavefronts(step.active, access);
      record.passes = passes.needed;
      record.least_passes = passes.ideal;
    }
    add_access(step, access.kind, std::move(record));
  }

  void on_refused_access(const WarpStep& step, const RefusedAccess& access) override {
    if (recording_.cut || access.space == MemorySpace::kLocal) return;
    if (access.allocation == nullptr && access.space != MemorySpace::kShared) return;
    const auto array = find_array(access.allocation, access.variable_offset);
    if (!array || !spend(1)) return;
    if (RecordedEvent* earlier = refusal_to_extend(step, *array)) {
      earlier->lanes |= step.active;
      earlier->access->offsets.push_back(access.offset);
      return;
    }
    RecordedAccess record = begin_access(step.pc, *array, access.bytes);
    record.offsets = {access.offset};
    add_access(step, access.kind, std::move(record));
    refused_pc_ = step.pc;
  }

  void on_async_access(const WarpStep& step, const AsyncAccess& access) override {
    const bool is_shared = access.allocation == nullptr;
    // The source of a cp.async comes to on_access too. Another block's memory is not drawn.
    if (is_shared ? access.slot != step.slot : access.queue == AsyncQueue::kCopy) return;
    if (recording_.cut || access.extents.empty()) return;
    const auto array = find_array(access.allocation, access.extents.front().offset);
    if (!array) return;
    std::uint32_t piece = kLargestPiece;
    std::uint64_t bytes = 0;
    for (const Extent& extent : access.extents) {
      piece = std::gcd(piece, extent.bytes);
      bytes += extent.bytes;
    }
    if (!spend(bytes / std::min(piece, 4U))) return;
    RecordedAccess record{*array, piece, std::min(piece, 4U), ""};
    const std::uint64_t start = launch().arrays[*array].shared_offset;
    std::vector<int>& issuers = record.issuers.emplace();
    std::string& values = record.values.emplace();
    for (const Extent& extent : access.extents) {
      for (std::uint32_t at = 0; at < extent.bytes; at += piece) {
        record.offsets.push_back(static_cast<std::int64_t>(extent.offset + at - start));
        issuers.push_back(extent.lane);
      }
      const bool is_stored = access.kind != AccessKind::kLoad && extent.stored != nullptr;
      append_hexadecimal(values,
                         {is_stored ? extent.stored : access.memory + extent.offset, extent.bytes});
    }
    add_access(step, access.kind, std::move(record));
    if (!recording_.cut) in_flight_.issue(step, access, launch().events.size() - 1);
  }

  void on_async_event(const WarpStep& step, const AsyncEvent& event) override {
    if (recording_.cut) return;
    const std::vector<std::size_t> done = in_flight_.apply(step, event);
    if (done.empty()) return;
    advance_to(std::min(step.pc + 1, running_.end));
    if (add("wait", step, step.pc) == nullptr) return;
    std::vector<RecordedEvent>& events = launch().events;
    for (const std::size_t issue : done) {
      if (auto& access = events[issue].access) access->done_by = events.size() - 1;
    }
  }

  void on_warp_sync(const WarpStep& step, LaneMask members, bool /*orders_memory*/) override {
    advance_to(running_.end);
    if (RecordedEvent* event = add("warp-sync", step, step.pc)) {
      event->lanes = members;
      event->instruction = info_.instructions[step.pc].spelling;
    }
  }

  void on_barrier_release(std::uint64_t block, int slot, std::uint32_t pc,
                          std::span<const LaneMask> /*members*/) override {
    advance_to(running_.end);
    add("barrier", {block, slot, 0, 0, pc}, pc);
  }

  void on_block_end(std::uint64_t /*block*/, int /*slot*/) override { advance_to(running_.end); }

 private:
  static constexpr std::uint32_t kUnknown = UINT32_MAX;

  // The warp that runs now is at `step.pc`, in a basic block that stops before `end`.
  struct Position {
    WarpStep step{};
    std::uint32_t end = 0;
  };

  static int first_of(LaneMask lanes) { return std::countr_zero(lanes) % kWarpSize; }

  records::RecordedLaunch& launch() { return recording_.launches.back(); }

  bool spend(std::uint64_t size) {
    recording_.cut |= recording_.size + size > allowance_;
    if (!recording_.cut) recording_.size += size;
    return !recording_.cut;
  }

  std::uint32_t array_of(const Allocation& allocation) {
    const auto [entry, is_new] = array_by_id_.try_emplace(allocation.id, launch().arrays.size());
    if (is_new) {
      const char* space = allocation.kind == MemoryKind::kConstant ? "constant" : "global";
      launch().arrays.push_back({allocation.name, space, allocation.size});
      // No page could draw a larger one, and the search would be slow.
      if (allocation.size <= 16 * allowance_) {
        launch().arrays.back().unset = unset_ranges(allocation);
        spend(launch().arrays.back().unset.size());
      }
    }
    return entry->second;
  }

  // Without an allocation it is the shared variable that holds, or starts at, `shared_offset`.
  std::optional<std::uint32_t> find_array(const Allocation* allocation,
                                          std::uint64_t shared_offset) {
    if (allocation != nullptr) return array_of(*allocation);
    for (std::uint32_t index = 0; index < info_.shared_variables.size(); ++index) {
      const SharedVariable& variable = info_.shared_variables[index];
      if (shared_offset - variable.offset < std::max(variable.size, 1U)) return index;
    }
    return std::nullopt;
  }

  // Columns are left out, so that one line of source is one site.
  std::uint32_t site_of(std::uint32_t pc) {
    if (site_by_pc_[pc] != kUnknown) return site_by_pc_[pc];
    const DeviceSite* site = info_.instructions[pc].site;
    DeviceSite lines = site != nullptr ? *site : DeviceSite{};
    std::string key;
    for (SourceLine& line : lines) {
      line.column = 0;
      key += line.file + ':' + std::to_string(line.line) + '\n';
    }
    const auto [entry, is_new] = site_by_key_.try_emplace(key, recording_.sites.size());
    if (is_new) recording_.sites.push_back(std::move(lines));
    return site_by_pc_[pc] = entry->second;
  }

  RecordedEvent* add(const char* kind, const WarpStep& step, std::uint32_t pc) {
    refused_pc_ = kUnknown;
    if (!spend(kEventSize)) return nullptr;
    launch().events.push_back({kind, step.block, step.warp, step.active, site_of(pc)});
    return &launch().events.back();
  }

  // Adds an event for each line that the running warp enters before `end`.
  void advance_to(std::uint32_t end) {
    for (WarpStep& step = running_.step; step.pc < end && !recording_.cut; ++step.pc) {
      if (!has_line(info_.instructions[step.pc].site)) continue;
      const std::tuple line{step.block, step.warp, step.active, site_of(step.pc)};
      if (line != last_line_ || launch().events.empty()) add("line", step, step.pc);
      last_line_ = line;
    }
  }

  RecordedAccess begin_access(std::uint32_t pc, std::uint32_t array, std::uint32_t bytes) const {
    // A texture read has no memory form, and shows a texel's bits as they are.
    const std::optional<MemoryForm>& form = info_.instructions[pc].memory;
    const bool is_typed = form && form->element_bytes != 0 && form->element_bytes <= bytes;
    return {array, bytes, is_typed ? form->element_bytes : std::min(bytes, 4U),
            is_typed ? std::string(form->type) : ""};
  }

  void add_access(const WarpStep& step, AccessKind kind, RecordedAccess record) {
    advance_to(std::min(step.pc + 1, running_.end));
    if (RecordedEvent* event =
            add(kAccessKinds.at(static_cast<std::size_t>(kind)), step, step.pc)) {
      event->instruction = info_.instructions[step.pc].spelling;
      event->access = std::move(record);
    }
  }

  // The engine refuses one lane at a time, in ascending order.
  RecordedEvent* refusal_to_extend(const WarpStep& step, std::uint32_t array) {
    if (refused_pc_ != step.pc || launch().events.empty()) return nullptr;
    RecordedEvent& last = launch().events.back();
    const bool is_same = last.block == step.block && last.warp == step.warp && last.access &&
                         last.access->array == array && last.lanes < step.active;
    return is_same ? &last : nullptr;
  }

  const std::uint64_t allowance_;
  records::Recording recording_;
  std::map<std::string, std::uint32_t> site_by_key_;

  // The rest is about the launch that runs now.
  std::vector<std::uint32_t> parameters_;
  std::vector<const Allocation*> given_;
  LaunchInfo info_;
  std::vector<std::uint32_t> site_by_pc_;
  std::map<std::uint32_t, std::uint32_t> array_by_id_;
  Position running_;
  WorkInFlight in_flight_;
  std::tuple<std::uint64_t, int, LaneMask, std::uint32_t> last_line_;
  std::uint32_t refused_pc_ = kUnknown;  // Set while the last event is a refusal.
};

}  // namespace

std::unique_ptr<Recorder> make_recorder(std::uint64_t allowance) {
  return std::make_unique<WarpRecorder>(allowance);
}

}  // namespace warpbook::sim
