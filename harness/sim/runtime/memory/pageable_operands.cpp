#include "sim/runtime/memory/pageable_operands.h"

namespace warpbook::sim::runtime {

bool PageableOperand::report_if_dead(ApiCall& call, Region& region, const char* side) const {
  // Only the thread itself can walk its stack.
  const bool has_returned =
      frame && thread == call.thread().number && frame_holding(address) != frame;
  if (!has_returned && !freed_at) return false;
  Finding finding = call.finding(
      has_returned ? FindingType::kUseAfterFreeDeadStack : FindingType::kUseAfterFreeDeadHeap,
      {{fact::kSide, side}});
  if (freed_at) finding.sites.push_back(host_site("freed", *freed_at));
  region.add(std::move(finding));
  return true;
}

std::shared_ptr<const PageableOperand> PageableOperands::watch(ApiCall& call,
                                                               std::uint64_t address) {
  auto operand = std::make_shared<PageableOperand>(
      PageableOperand{address, frame_holding(address), call.thread().number, {}});
  if (operand->frame) return operand;
  std::weak_ptr<PageableOperand>& known = off_the_stack_[address];
  if (!known.expired()) return known.lock();
  known = operand;
  watch_.in_graphs.include({address, address + 1});
  return operand;
}

void PageableOperands::note_freed(ByteRange block) {
  auto entry = off_the_stack_.lower_bound(block.begin);
  while (entry != off_the_stack_.end() && entry->first < block.end) {
    if (const auto operand = entry->second.lock()) operand->freed_at = capture_host_site();
    entry = off_the_stack_.erase(entry);
  }
  if (off_the_stack_.empty()) watch_.in_graphs.set({});
}

}  // namespace warpbook::sim::runtime
