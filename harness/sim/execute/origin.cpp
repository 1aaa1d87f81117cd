#include "sim/execute/origin.h"

#include <algorithm>
#include <set>

namespace warpbook::sim::engine {
namespace {

// Follows 64-bit arithmetic backwards, until it reaches registers that never change.
class OriginSearch {
 public:
  explicit OriginSearch(const Warp& warp) : warp_(warp), program_(warp.context->program) {
    for (const auto& [invariant, at] : program_.invariants) invariants_.insert(at);
  }

  const Allocation* from(const Op& access) {
    look_at(access.source(0), &access);
    while (!waiting_.empty()) {
      const Op* op = waiting_.back();
      waiting_.pop_back();
      for (const Register& source : op->sources()) look_at(source, op);
    }
    return buffers_.size() == 1 ? *buffers_.begin() : nullptr;
  }

 private:
  void look_at(const Register& reg, const Op* reader) {
    if (reg.storage != Storage::kWide) return;
    if (invariants_.contains(reg.at)) return add_pointer(warp_.get(reg, 0));
    for (const Op* op = reader; op != program_.ops.data();) {
      if (std::ranges::count((--op)->results(), reg.at, &Register::at) == 0) continue;
      const bool computes = op->is_copy || program_.instructions[op->pc].is_arithmetic();
      if (computes && seen_.insert(op).second) waiting_.push_back(op);
      return;
    }
  }

  void add_pointer(std::uint64_t value) {
    const Allocation* buffer = warp_.context->memory.find(value);
    if (buffer != nullptr && value - buffer->base <= buffer->size) buffers_.insert(buffer);
  }

  const Warp& warp_;
  const Program& program_;
  std::set<std::uint32_t> invariants_;
  std::set<const Op*> seen_;
  std::vector<const Op*> waiting_;
  std::set<const Allocation*> buffers_;
};

}  // namespace

const Allocation* find_origin(const Warp& warp, std::uint32_t pc) {
  const std::vector<Op>& ops = warp.context->program.ops;
  const auto access = std::ranges::find_if(ops, [&](const Op& op) {
    return op.pc == pc && op.memory.element_bytes != 0 && !op.sources().empty();
  });
  return access == ops.end() ? nullptr : OriginSearch(warp).from(*access);
}

}  // namespace warpbook::sim::engine
