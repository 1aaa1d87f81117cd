#include "sim/execute/trace.h"

#include <algorithm>

#include "protocol/report.h"
#include "sim/execute/state.h"

namespace warpbook::sim {
namespace {

using records::TraceStep;

constexpr std::size_t kMaxSteps = 10'000;
constexpr std::uint64_t kNowhere = UINT64_MAX;

std::uint64_t linear(const Dim3& at, const Dim3& extent) {
  if (at.x >= extent.x || at.y >= extent.y || at.z >= extent.z) return kNowhere;
  return (std::uint64_t{at.z} * extent.y + at.y) * extent.x + at.x;
}

bool on_same_lines(const DeviceSite& a, const DeviceSite& b) {
  return std::ranges::equal(a, b, [](const SourceLine& x, const SourceLine& y) {
    return x.line == y.line && x.file == y.file;
  });
}

class ThreadTracer final : public Tracer {
 public:
  ThreadTracer(Dim3 block, Dim3 thread) : block_position_(block), thread_position_(thread) {}

  const std::vector<TraceStep>& steps() const override { return steps_; }
  bool wants_steps() const override { return true; }

  void on_launch_begin(const LaunchInfo& info) override {
    info_ = info;
    const std::uint64_t thread = linear(thread_position_, info.block);
    block_ = thread == kNowhere ? kNowhere : linear(block_position_, info.grid);
    warp_ = static_cast<int>(thread / kWarpSize);
    lane_ = static_cast<int>(thread % kWarpSize);
  }

  void on_steps(const WarpStep& step, std::uint32_t count) override {
    if (!is_ours(step)) return;
    advance_to(end_);
    next_ = step.pc;
    end_ = step.pc + count;
  }

  void on_access(const WarpStep& step, const WarpAccess& access) override {
    if (!is_ours(step)) return;
    constexpr std::array kKinds = {"load", "store", "atomic"};
    TraceStep* record = add(kKinds.at(static_cast<std::size_t>(access.kind)), step.pc);
    if (record == nullptr) return;
    describe_place(access, *record);
    describe_values(info_.instructions[step.pc], access, *record);
  }

  void on_fence(const WarpStep& step, Scope /*scope*/) override {
    if (is_ours(step)) add("fence", step.pc);
  }

  void on_warp_sync(const WarpStep& step, LaneMask members, bool /*orders_memory*/) override {
    if (!is_ours(step)) return;
    if (TraceStep* record = add("warp-sync", end_ - 1)) {
      record->instruction = info_.instructions[end_ - 1].spelling;
      record->mask = engine::hexadecimal(members);
    }
  }

  void on_barrier_release(std::uint64_t block, int /*slot*/, std::uint32_t /*pc*/,
                          std::span<const LaneMask> members) override {
    if (block != block_ || (members[warp_] >> lane_ & 1) == 0) return;
    int threads = 0;
    for (const LaneMask lanes : members) threads += std::popcount(lanes);
    if (TraceStep* record = add("barrier", end_ - 1)) record->threads = threads;
  }

  void on_block_end(std::uint64_t block, int /*slot*/) override {
    if (block == block_) advance_to(end_);
  }

 private:
  bool is_ours(const WarpStep& step) const {
    return step.block == block_ && step.warp == warp_ && (step.active >> lane_ & 1) != 0;
  }

  void advance_to(std::uint32_t end) {
    for (; next_ < end; ++next_) {
      const DeviceSite* site = info_.instructions[next_].site;
      if (site == nullptr || site->empty() || site->front().line == 0) continue;
      if (last_site_ == nullptr || !on_same_lines(*site, *last_site_)) append("line", site);
      last_site_ = site;
    }
  }

  TraceStep* add(const char* kind, std::uint32_t pc) {
    advance_to(std::min(pc + 1, end_));
    return append(kind, info_.instructions[pc].site);
  }

  TraceStep* append(const char* kind, const DeviceSite* site) {
    if (steps_.size() == kMaxSteps) steps_.push_back({"cut"});
    if (steps_.size() > kMaxSteps) return nullptr;
    steps_.push_back({kind, site != nullptr ? *site : DeviceSite{}});
    if (steps_.size() == 1) steps_.back().kernel = demangled(info_.kernel);
    return &steps_.back();
  }

  void describe_place(const WarpAccess& access, TraceStep& record) const {
    const std::uint64_t offset = (*access.offset)[lane_];
    record.space = engine::name_of(access.space);
    record.bytes = access.bytes_per_lane;
    record.offset = offset;
    if (access.allocation != nullptr && !access.allocation->name.empty()) {
      record.buffer = access.allocation->name;
    }
    for (const SharedVariable& variable : info_.shared_variables) {
      if (access.space != MemorySpace::kShared || offset - variable.offset >= variable.size)
        continue;
      record.buffer = engine::declared_name(variable.name);
      record.offset = offset - variable.offset;
    }
  }

  void describe_values(const InstructionInfo& instruction, const WarpAccess& access,
                       TraceStep& record) const {
    const std::size_t size = access.bytes_per_lane;
    const std::byte* bytes =
        access.kind == AccessKind::kStore
            ? access.stored + size * lane_
            : access.memory + (*access.offset)[lane_] + std::size_t{access.lane_stride} * lane_;
    // A texture read has no memory form, and shows a texel's bits as they are.
    const std::optional<MemoryForm>& form = instruction.memory;
    const std::size_t element = form ? form->element_bytes : std::min<std::size_t>(size, 4);
    record.type = form ? std::string(form->type) : 'b' + std::to_string(8 * element);
    record.values.emplace();
    for (std::size_t at = 0; at + element <= size; at += element) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, bytes + at, element);
      record.values->push_back(bits);
    }
  }

  Dim3 block_position_;
  Dim3 thread_position_;
  LaunchInfo info_;
  std::uint64_t block_ = kNowhere;
  int warp_ = 0;
  int lane_ = 0;
  std::uint32_t next_ = 0;  // The thread is at this pc, in a basic block that stops before `end_`.
  std::uint32_t end_ = 0;
  const DeviceSite* last_site_ = nullptr;
  std::vector<TraceStep> steps_;
};

}  // namespace

std::unique_ptr<Tracer> make_tracer(Dim3 block, Dim3 thread) {
  return std::make_unique<ThreadTracer>(block, thread);
}

}  // namespace warpbook::sim
