// Gives each virtual register of a function its place in a warp's registers.
#include <algorithm>
#include <bit>

#include "sim/decode/decode.h"

namespace warpbook::sim::engine {
namespace {

bool is_virtual(const Register& reg) { return reg.at >= kVirtual; }

class Placer {
 public:
  Placer(FunctionCode& code, Layout& layout)
      : code_(code), layout_(layout), values_(code.virtuals.size()) {}

  void run() {
    survey();
    find_live_values();
    drop_copies_of_invariants();
    for (const BasicBlock& basic_block : code_.basic_blocks) place_in(basic_block);
    describe_function();
  }

 private:
  using Set = std::vector<std::uint64_t>;

  struct Value {
    std::uint32_t at = kNone;
    std::uint32_t definitions = 0;
    std::uint32_t last_basic_block = kNone;
    std::uint32_t lasting = kNone;  // Its index among the values that outlive a basic block.
    const Op* last_use = nullptr;
    std::size_t temporary = 0;
    bool is_invariant = false;
  };

  std::span<Op> ops_of(const BasicBlock& basic_block) {
    return std::span(code_.ops).subspan(
        basic_block.first_op,
        basic_block.op_count + (basic_block.terminator != Terminator::kFallThrough));
  }

  Value& value_of(const Register& reg) { return values_[reg.at - kVirtual]; }

  // Reads come first. A guarded write may leave the old value, so it counts as a read as well.
  template <typename Visit>
  static void each_virtual(Op& op, Visit visit) {
    if (op.guarded && is_virtual(op.guard)) visit(op.guard, false);
    for (std::ptrdiff_t i = std::ssize(op.registers) - 1; i >= 0; --i) {
      if (is_virtual(op.registers[i])) visit(op.registers[i], i < op.destinations);
    }
  }

  void survey() {
    for (std::uint32_t index = 0; index < code_.basic_blocks.size(); ++index) {
      for (Op& op : ops_of(code_.basic_blocks[index])) {
        each_virtual(op, [&](const Register& reg, bool writes) {
          Value& value = value_of(reg);
          const bool starts_here = value.last_basic_block == kNone && writes && !op.guarded;
          if (value.last_basic_block != index && !starts_here && value.lasting == kNone) {
            value.lasting = lasting_.size();
            lasting_.push_back(reg.at - kVirtual);
          }
          value.last_basic_block = index;
          value.definitions += writes ? 1 : 0;
        });
      }
    }
  }

  void find_live_values() {
    live_in_.assign(code_.basic_blocks.size() + 1, Set((lasting_.size() + 63) / 64));
    for (bool changed = true; changed;) {
      changed = false;
      for (std::size_t index = code_.basic_blocks.size(); index-- > 0;) {
        Set live = live_in_.back();
        for (const std::size_t next : successors(code_, index)) {
          for (std::size_t word = 0; word < live.size(); ++word) live[word] |= live_in_[next][word];
        }
        const std::span<Op> ops = ops_of(code_.basic_blocks[index]);
        for (auto op = ops.rbegin(); op != ops.rend(); ++op) step_back(*op, live);
        changed |= live != live_in_[index];
        live_in_[index] = std::move(live);
      }
    }
  }

  void step_back(Op& op, Set& live) {
    for (const bool kills : {true, false}) {
      each_virtual(op, [&](const Register& reg, bool writes) {
        const std::uint32_t index = value_of(reg).lasting;
        if (index == kNone || writes != kills || (writes && op.guarded)) return;
        const std::uint64_t bit = std::uint64_t{1} << index % 64;
        live[index / 64] = kills ? live[index / 64] & ~bit : live[index / 64] | bit;
      });
    }
  }

  static bool contains(const Set& set, std::uint32_t index) {
    return index != kNone && (set[index / 64] >> index % 64 & 1) != 0;
  }

  // A copy of a parameter, special register or constant is dropped, and its users read the
  // original.
  bool becomes_alias(const Op& op) {
    if (!op.is_copy || op.guarded || !is_virtual(op.registers[0])) return false;
    const Register& from = op.source(0);
    if (is_virtual(from) ? !value_of(from).is_invariant : from.at < kFirstFreeRegister)
      return false;
    Value& value = value_of(op.registers[0]);
    if (value.definitions != 1 || contains(live_in_[0], value.lasting)) return false;
    value.at = is_virtual(from) ? value_of(from).at : from.at;
    value.is_invariant = true;
    return true;
  }

  void drop_copies_of_invariants() {
    std::vector<Op> kept;
    for (BasicBlock& basic_block : code_.basic_blocks) {
      const std::span<Op> ops = ops_of(basic_block);
      basic_block.first_op = kept.size();
      for (const Op& op : ops) {
        if (becomes_alias(op)) {
          --basic_block.op_count;
        } else {
          kept.push_back(op);
        }
      }
    }
    code_.ops = std::move(kept);
  }

  void place_in(const BasicBlock& basic_block) {
    for (Op& op : ops_of(basic_block)) {
      each_virtual(op, [&](const Register& reg, bool) { value_of(reg).last_use = &op; });
    }
    std::array<std::vector<bool>, 3> taken;
    for (Op& op : ops_of(basic_block)) {
      std::vector<std::pair<Storage, std::size_t>> released;
      each_virtual(op, [&](Register& reg, bool) {
        Value& value = value_of(reg);
        const bool is_temporary = value.lasting == kNone && !value.is_invariant;
        if (value.at == kNone && is_temporary) {
          std::vector<bool>& pool = taken.at(static_cast<std::size_t>(reg.storage));
          value.temporary = std::find(pool.begin(), pool.end(), false) - pool.begin();
          pool.resize(std::max(pool.size(), value.temporary + 1));
          pool[value.temporary] = true;
          value.at = layout_.temporary(reg.storage, value.temporary).at;
        } else if (value.at == kNone) {
          value.at = layout_.fresh(reg.storage).at;
        }
        if (is_temporary && value.last_use == &op) {
          released.emplace_back(reg.storage, value.temporary);
        }
        reg.at = value.at;
      });
      for (const auto& [storage, index] : released) {
        taken.at(static_cast<std::size_t>(storage))[index] = false;
      }
      for (std::size_t i = 0; i < std::min(op.registers.size(), op.operands.at.size()); ++i) {
        op.operands.at[i] = op.registers[i].at;
      }
    }
  }

  std::vector<Register> registers_in(const Set& set) const {
    std::vector<Register> registers;
    for (std::uint32_t index = 0; index < lasting_.size(); ++index) {
      const Value& value = values_[lasting_[index]];
      if (contains(set, index) && !value.is_invariant && value.at != kNone) {
        registers.push_back({value.at, code_.virtuals[lasting_[index]], 64});
      }
    }
    return registers;
  }

  void describe_function() {
    DecodedFunction& function = code_.function;
    function.maybe_unset = registers_in(live_in_[0]);
    function.lasting = registers_in(Set(live_in_[0].size(), UINT64_MAX));
    for (std::size_t index = 0; index < code_.basic_blocks.size(); ++index) {
      for (const std::size_t next : successors(code_, index)) {
        if (next > index || code_.basic_blocks[next].loop != kNone) continue;
        code_.basic_blocks[next].loop = function.loop_state.size();
        function.loop_state.push_back(registers_in(live_in_[next]));
      }
    }
  }

  FunctionCode& code_;
  Layout& layout_;
  std::vector<Value> values_;
  std::vector<std::uint32_t> lasting_;
  std::vector<Set> live_in_;  // By basic block, then an empty one for the function's end.
};

}  // namespace

void place_registers(FunctionCode& code, Layout& layout) { Placer(code, layout).run(); }

}  // namespace warpbook::sim::engine
