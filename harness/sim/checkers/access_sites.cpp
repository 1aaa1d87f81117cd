#include "sim/checkers/access_sites.h"

#include <algorithm>

namespace warpbook::sim::races {
namespace {

using Code = std::span<const InstructionInfo>;
using Values = std::vector<ValueId>;

// How far from a volatile load its test is looked for.
constexpr std::uint32_t kWindow = 24;

void add_results(const InstructionInfo& info, Values& values) {
  values.insert(values.end(), info.writes.begin(), info.writes.end());
}

// Neither a guard nor the address of a store counts.
bool takes_input_from(const InstructionInfo& info, const Values& values) {
  const bool has_store_address = info.is(AccessKind::kStore) && info.address_base != kNoValue;
  const auto first = info.reads.begin() + (has_store_address ? 1 : 0);
  const auto last = info.reads.end() - (info.guarded ? 1 : 0);
  return std::find_first_of(first, last, values.begin(), values.end()) != last;
}

// Whether the load's value goes into a comparison, other than with more volatile data.
bool is_tested(Code code, std::uint32_t pc) {
  Values derived;
  Values other_data;
  const std::size_t end = std::min<std::size_t>(code.size(), pc + kWindow);
  for (std::size_t at = pc - std::min(pc, kWindow); at < end; ++at) {
    const InstructionInfo& next = code[at];
    if (next.is(AccessKind::kLoad)) {
      // ld.cv is ordered like a volatile load, but is a hint for caches and marks no flag.
      if (next.memory->ordering == Ordering::kVolatile && !next.memory->bypasses_l1) {
        add_results(next, at == pc ? derived : other_data);
      }
    } else if (takes_input_from(next, derived)) {
      if (next.computes == Operator::kCompare) return !takes_input_from(next, other_data);
      // Unoptimised code returns the value from a helper, and tests it out of sight.
      if (next.memory && next.memory->space == StateSpace::kParameter) return true;
      add_results(next, derived);
    }
  }
  return false;
}

bool result_is_used(Code code, const InstructionInfo& atomic) {
  return std::ranges::any_of(
      code, [&](const InstructionInfo& info) { return takes_input_from(info, atomic.writes); });
}

Use use_of(Code code, std::uint32_t pc, const WarpAccess& access) {
  if (access.kind == AccessKind::kAtomic) return Use::kSignal;
  const bool store = access.kind == AccessKind::kStore;
  if (access.ordering == Ordering::kPlain) return store ? Use::kWrite : Use::kRead;
  if (access.ordering != Ordering::kVolatile) return store ? Use::kSignal : Use::kPoll;
  if (store) return Use::kVolatileWrite;
  return is_tested(code, pc) ? Use::kPoll : Use::kVolatileRead;
}

}  // namespace

void AccessSites::reset(std::span<const InstructionInfo> instructions) {
  instructions_ = instructions;
  by_pc_.assign(instructions.size(), {});
  sites_.clear();
  has_block_scope_ = false;
}

std::uint32_t AccessSites::add(std::uint32_t pc, const WarpAccess& access) {
  if (sites_.size() >= kNone / 2) return kNone;  // Leaves room for a variant of each.
  AccessSite site{.pc = pc, .use = use_of(instructions_, pc, access)};
  site.width = access.bytes_per_lane;
  site.is_atomic = access.kind == AccessKind::kAtomic || access.ordering > Ordering::kVolatile;
  site.block_scope = site.is_atomic && access.scope == Scope::kBlock;
  has_block_scope_ |= site.block_scope;
  site.acquires = access.kind != AccessKind::kStore && site.use != Use::kRead;
  const InstructionInfo& info = instructions_[pc];
  const MemoryForm form = info.memory.value_or(MemoryForm{});
  site.is_cached = site.use == Use::kRead && !form.bypasses_l1;
  if (access.kind == AccessKind::kAtomic) {
    using enum AtomicOperation;
    site.acquires = result_is_used(instructions_, info);
    site.locks = form.atomic == kCompareAndSwap || form.atomic == kExchange;
    site.checks_old = form.atomic == kCompareAndSwap || form.atomic == kMin ||
                      form.atomic == kMax || form.atomic == kOr;
  }
  sites_.push_back(site);
  return by_pc_[pc].usual = static_cast<std::uint16_t>(sites_.size() - 1);
}

std::uint32_t AccessSites::variant_of(std::uint32_t site) {
  std::uint16_t& variant = by_pc_[sites_[site].pc].variant;
  if (variant == kNone) {
    AccessSite other = sites_[site];
    other.use = other.use == Use::kSignal ? Use::kPoll : Use::kSignal;
    variant = static_cast<std::uint16_t>(sites_.size());
    sites_.push_back(other);
  }
  return variant;
}

bool need_order(const AccessSite& a, const AccessSite& b, bool same_block) {
  const auto is_plain = [](Use use) { return use == Use::kRead || use == Use::kWrite; };
  const auto is_data = [](Use use) { return use != Use::kPoll && use != Use::kSignal; };
  if (is_plain(a.use) || is_plain(b.use)) return true;
  if (is_data(a.use) && is_data(b.use)) return true;
  return !same_block && (a.block_scope || b.block_scope);
}

}  // namespace warpbook::sim::races
