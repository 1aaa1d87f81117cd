// Links a kernel and the functions that it calls into one program.
//
// Each call gets its own copy of the callee, whose lines go on through the call. So a pc alone
// leads from a helper in a header to the student's line, for the engine and its observers alike.
#include <algorithm>

#include "sim/decode/decode.h"

namespace warpbook::sim::engine {
namespace {

constexpr std::size_t kMaxCopiedInstructions = 100'000;

class Linker {
 public:
  Linker(const InstructionTable& table, const Symbols& symbols, Program& program)
      : table_(table), symbols_(symbols), program_(program), layout_(program) {}

  void link(const ptx::Function& kernel) {
    index_of(&kernel);
    for (std::size_t index = 0; index < codes_.size(); ++index) find_callees(index);
    for (std::size_t index = 0; index < codes_.size(); ++index) {
      codes_[index].function.reentrant = reaches_itself(index);
      program_.functions.push_back(codes_[index].function);
      program_.info.local_bytes += codes_[index].function.local_bytes;
      program_.uses_stack |= codes_[index].function.frame_bytes() > 0 || index > 0 ||
                             !codes_[index].function.calls.empty();
    }
    layout_.place_dynamic_shared();
    append(0, nullptr);
    // The loop also reaches the basic blocks that it appends.
    for (std::size_t index = 0; index < program_.basic_blocks.size(); ++index) {
      if (program_.basic_blocks[index].terminator == Terminator::kCall) connect(index);
    }
  }

 private:
  std::size_t index_of(const ptx::Function* function) {
    const auto [entry, is_new] = indices_.try_emplace(function, codes_.size());
    if (is_new) {
      FunctionCode& code = codes_.emplace_back(lower(*function, table_, symbols_, layout_));
      find_reconvergence_points(code);
      place_registers(code, layout_);
    }
    return entry->second;
  }

  std::vector<const ptx::Function*> targets_of(const CallSite& call) {
    if (call.callee == Callee::kDirect) return {call.function};
    if (call.callee != Callee::kIndirect) return {};
    if (!pointed_to_) pointed_to_ = symbols_.pointed_to_functions();
    std::vector<const ptx::Function*> targets = *pointed_to_;
    std::erase_if(targets, [&](const ptx::Function* function) {
      return function->parameters.size() != call.arguments.size();
    });
    return targets;
  }

  void find_callees(std::size_t index) {
    std::vector<std::size_t>& callees = callees_.emplace_back();
    for (const CallSite& call : codes_[index].function.calls) {
      for (const ptx::Function* target : targets_of(call)) callees.push_back(index_of(target));
    }
  }

  bool reaches_itself(std::size_t index) const {
    std::vector<bool> seen(codes_.size());
    std::vector<std::size_t> waiting = callees_[index];
    while (!waiting.empty() && !seen[index]) {
      const std::size_t next = waiting.back();
      waiting.pop_back();
      if (!seen[next]) waiting.insert(waiting.end(), callees_[next].begin(), callees_[next].end());
      seen[next] = true;
    }
    return seen[index];
  }

  const DeviceSite* through(const DeviceSite* site, const DeviceSite* caller) {
    if (site == nullptr || caller == nullptr) return site != nullptr ? site : caller;
    const auto [entry, is_new] = joined_sites_.try_emplace({site, caller});
    if (is_new) {
      DeviceSite& joined = program_.inlined_sites.emplace_back(*site);
      joined.insert(joined.end(), caller->begin(), caller->end());
      entry->second = &joined;
    }
    return entry->second;
  }

  // Returns the copy's first basic block.
  std::uint32_t append(std::size_t index, const DeviceSite* caller) {
    const FunctionCode& code = codes_[index];
    const std::uint32_t entry = program_.basic_blocks.size();
    for (BasicBlock basic_block : code.basic_blocks) {
      basic_block.first_op += program_.ops.size();
      basic_block.first_pc += program_.instructions.size();
      basic_block.function = index;
      program_.basic_blocks.push_back(basic_block);
    }
    for (Op op : code.ops) {
      op.pc += program_.instructions.size();
      program_.ops.push_back(op);
    }
    for (InstructionInfo info : code.instructions) {
      info.site = through(info.site, caller);
      program_.instructions.push_back(std::move(info));
    }
    return entry;
  }

  std::uint32_t shared_entry(const ptx::Function* function) {
    const auto [entry, is_new] = program_.shared_entries.try_emplace(function);
    if (is_new) entry->second = append(indices_.at(function), nullptr);
    return entry->second;
  }

  void connect(std::size_t index) {
    const BasicBlock basic_block = program_.basic_blocks[index];
    const CallSite& call = codes_[basic_block.function].function.calls[basic_block.detail];
    for (const ptx::Function* target : targets_of(call)) {
      const std::size_t callee = indices_.at(target);
      const bool gets_copy = call.callee == Callee::kDirect && !codes_[callee].function.reentrant &&
                             program_.instructions.size() < kMaxCopiedInstructions;
      const DeviceSite* site =
          program_.instructions[basic_block.first_pc + basic_block.length - 1].site;
      const std::uint32_t entry = gets_copy ? append(callee, site) : shared_entry(target);
      program_.basic_blocks[index].target = static_cast<std::int32_t>(entry - index);
    }
  }

  const InstructionTable& table_;
  const Symbols& symbols_;
  Program& program_;
  Layout layout_;
  std::deque<FunctionCode> codes_;
  std::map<const ptx::Function*, std::size_t> indices_;
  std::vector<std::vector<std::size_t>> callees_;
  std::optional<std::vector<const ptx::Function*>> pointed_to_;
  std::map<std::pair<const DeviceSite*, const DeviceSite*>, const DeviceSite*> joined_sites_;
};

}  // namespace

Program decode(const InstructionTable& table, const Symbols& symbols, const ptx::Function& kernel) {
  Program program;
  program.info.max_threads = kernel.max_threads;
  program.info.required_cluster = kernel.required_cluster;
  Linker(table, symbols, program).link(kernel);
  // What a GPU reserves for every block counts against none of the program's limits.
  for (const SharedCell& cell : program.shared) {
    if (cell.name.starts_with("%reserved")) program.info.static_shared_bytes -= cell.size;
  }
  program.info.is_asynchronous = std::ranges::any_of(
      program.instructions, [](const InstructionInfo& info) { return info.async.has_value(); });
  for (const auto& [invariant, at] : program.invariants) {
    if (invariant.kind != Invariant::Kind::kSpecial) continue;
    const auto special = static_cast<Special>(invariant.value);
    if (special == Special::kBlock || special == Special::kSm || special >= Special::kCluster) {
      program.block_invariants.emplace_back(invariant, at);
    }
  }
  return program;
}

}  // namespace warpbook::sim::engine
