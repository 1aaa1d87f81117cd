#include "sim/execute/loop_probe.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <limits>

#include "sim/execute/block_order.h"

namespace warpbook::sim::engine {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

// Whether it is one stretch, repeated at least twice. The longest border gives the shortest period.
bool is_periodic(const std::vector<std::uint32_t>& series) {
  std::vector<std::size_t> border(series.size());
  for (std::size_t at = 1; at < series.size(); ++at) {
    std::size_t length = border[at - 1];
    while (length > 0 && series[at] != series[length]) length = border[length - 1];
    border[at] = length + (series[at] == series[length] ? 1 : 0);
  }
  return 2 * border.back() >= series.size();
}

// Nothing unless it compares integers of 32 or 64 bits.
std::optional<Gap::Comparison> comparison_of(std::string_view spelling) {
  const std::string_view type = spelling.substr(spelling.rfind('.') + 1);
  if (type.starts_with('f') || type.size() != 3) return std::nullopt;
  if (!type.ends_with("32") && !type.ends_with("64")) return std::nullopt;
  return Gap::Comparison{type.ends_with("32") ? 32 : 64, type.starts_with('s'),
                         spelling.starts_with("setp.eq") || spelling.starts_with("setp.ne")};
}

}  // namespace

void Gap::add(const Comparison& comparison, std::uint64_t left, std::uint64_t right,
              std::uint64_t instructions) {
  auto gap = static_cast<std::int64_t>(left - right);
  if (comparison.bits == 32 && comparison.is_equality) {
    gap = static_cast<std::int32_t>(gap);
  } else if (comparison.bits == 32 && comparison.is_signed) {
    gap = std::int64_t{static_cast<std::int32_t>(left)} - static_cast<std::int32_t>(right);
  }
  const Sample sample{left, right, instructions, gap};
  if (samples_++ == 0) first_ = last_ = sample;
  rises_ |= gap > last_.gap;
  falls_ |= gap < last_.gap;
  step_bits_ |= static_cast<std::uint64_t>(gap) - static_cast<std::uint64_t>(last_.gap);
  last_ = sample;
}

std::optional<double> Gap::instructions_left(const Comparison& comparison,
                                             std::uint64_t now) const {
  constexpr std::uint32_t kLeastSamples = 4;
  if (rises_ == falls_ || samples_ < kLeastSamples) return std::nullopt;
  const auto gap = static_cast<std::uint64_t>(last_.gap);
  const auto first_gap = static_cast<std::uint64_t>(first_.gap);
  std::uint64_t room = rises_ ? 0 - gap : gap;
  const bool recedes = static_cast<std::int64_t>(room) < 0;
  if (comparison.is_equality) {
    // A 32-bit counter comes round again, unless its steps jump over the value.
    if (comparison.bits == 32) room = static_cast<std::uint32_t>(room);
    if (recedes && comparison.bits == 64) return kNever;
    if (std::countr_zero(room) < std::countr_zero(step_bits_)) return kNever;
  } else if (recedes) {
    // An unsigned countdown may end by wrapping, as in `for (i = n - 1; i < n; --i)`.
    const bool left_falls = last_.left < first_.left;
    if (comparison.is_signed || (!left_falls && last_.right >= first_.right)) return kNever;
    room = left_falls ? last_.left : last_.right;
  }
  const std::uint64_t moved = rises_ ? gap - first_gap : first_gap - gap;
  const double pace =
      static_cast<double>(last_.instructions - first_.instructions) / static_cast<double>(moved);
  return std::max(0.0,
                  static_cast<double>(room) * pace - static_cast<double>(now - last_.instructions));
}

LoopProbe::LoopProbe(Warp& warp, std::size_t window)
    : warp_(warp), program_(warp.context->program), ops_left_(window) {
  warp.probe = this;
}

void LoopProbe::run(std::uint32_t basic_block, LaneMask lanes) {
  const BasicBlock& code = program_.basic_blocks[basic_block];
  visited_.insert(basic_block);
  for (const Op& op : std::span(program_.ops).subspan(code.first_op, code.op_count)) {
    record(op, lanes);
    if (warp_.shadow.any()) {
      run_with_shadow(warp_, op, lanes);
    } else {
      op.execute(warp_.registers, op.operands, lanes);
    }
  }
  if (code.terminator != Terminator::kFallThrough) {
    record(warp_.context->terminator_of(basic_block), lanes);
  }
  ops_left_ -= std::min<std::size_t>(ops_left_, code.op_count + 1);
  if (ops_left_ == 0) warp_.probe = nullptr;
}

void LoopProbe::record(const Op& op, LaneMask lanes) {
  const auto [entry, is_new] = histories_.try_emplace(&op);
  History& history = entry->second;
  if (is_new && is_comparison(op)) {
    history.comparison = comparison_of(program_.instructions[op.pc].spelling);
    if (history.comparison) history.gaps.resize(kWarpSize);
  }
  std::uint64_t hash = lanes;
  const auto read = [&](const Register& reg) {
    each_lane(lanes, [&](int lane) { hash = scramble(hash ^ warp_.get(reg, lane)); });
    const auto writer = last_writers_.find(reg.at);
    if (writer != last_writers_.end()) history.producers.insert(writer->second);
  };
  std::ranges::for_each(op.sources(), read);
  if (op.guarded) read(op.guard);
  history.inputs.push_back(static_cast<std::uint32_t>(hash));
  each_lane(history.comparison ? lanes : 0, [&](int lane) {
    history.gaps[lane].add(*history.comparison, warp_.get(op.source(0), lane),
                           warp_.get(op.source(1), lane), warp_.issued);
  });
  for (const Register& reg : op.results()) last_writers_[reg.at] = &op;
}

bool LoopProbe::is_comparison(const Op& op) const {
  return program_.instructions[op.pc].computes == Operator::kCompare && op.sources().size() >= 2;
}

void LoopProbe::mark_evolving() {
  for (auto& [op, history] : histories_) history.evolves = !is_periodic(history.inputs);
  const auto evolves = [&](const Op* op) { return histories_.at(op).evolves; };
  for (bool spread = true; spread;) {
    spread = false;
    for (auto& [op, history] : histories_) {
      if (history.evolves || std::ranges::none_of(history.producers, evolves)) continue;
      history.evolves = spread = true;
    }
  }
}

// For the lane that takes longest, among those for which it will change at all.
std::optional<double> LoopProbe::instructions_until_change(const History& history) const {
  if (!history.evolves) return kNever;
  if (!history.comparison) return std::nullopt;
  std::optional<double> longest;
  for (const Gap& gap : history.gaps) {
    if (!gap.was_seen()) continue;
    const std::optional<double> left = gap.instructions_left(*history.comparison, warp_.issued);
    if (!left) return std::nullopt;
    if (*left != kNever) longest = std::max(longest.value_or(0), *left);
  }
  return longest.value_or(kNever);
}

// kNone stands for the end of the function.
std::vector<std::uint32_t> LoopProbe::successors_of(std::uint32_t basic_block) const {
  const BasicBlock& code = program_.basic_blocks[basic_block];
  std::vector<std::uint32_t> next;
  if (code.terminator == Terminator::kBranch) {
    next = {basic_block + code.target};
  } else if (code.terminator == Terminator::kSwitch) {
    for (const std::int32_t target : program_.functions[code.function].tables[code.detail]) {
      next.push_back(basic_block + target);
    }
  } else if (code.terminator == Terminator::kReturn || code.terminator == Terminator::kExit ||
             code.terminator == Terminator::kTrap) {
    next = {kNone};
  }
  if (next.empty() || warp_.context->terminator_of(basic_block).guarded) {
    next.push_back(basic_block + 1);
  }
  return next;
}

// Whether it can reach the function's end or another loop, rather than only rejoin this one.
bool LoopProbe::leads_out(std::uint32_t basic_block) const {
  std::set<std::uint32_t> seen;
  for (std::vector<std::uint32_t> waiting{basic_block}; !waiting.empty();) {
    const std::uint32_t next = waiting.back();
    waiting.pop_back();
    if (visited_.contains(next) || !seen.insert(next).second) continue;
    if (next == kNone || program_.basic_blocks[next].loop != kNone) return true;
    std::ranges::copy(successors_of(next), std::back_inserter(waiting));
  }
  return false;
}

// Each comparison that goes into the terminator's guard is one way out.
void LoopProbe::add_exit(const Op* terminator, Outlook& outlook, int& exits) const {
  std::set<const Op*> seen;
  for (std::vector<const Op*> waiting{terminator}; !waiting.empty();) {
    const Op* op = waiting.back();
    waiting.pop_back();
    if (!seen.insert(op).second) continue;
    const History& history = histories_.at(op);
    const bool joins_predicates =
        !history.producers.empty() && std::ranges::all_of(op->sources(), [](const Register& reg) {
          return reg.storage == Storage::kPredicate;
        });
    if (joins_predicates) {
      std::ranges::copy(history.producers, std::back_inserter(waiting));
      continue;
    }
    ++exits;
    const double left = instructions_until_change(history).value_or(kNever);
    if (left < outlook.instructions_left.value_or(kNever)) outlook.instructions_left = left;
  }
}

Outlook LoopProbe::outlook() {
  Outlook outlook;
  mark_evolving();
  int exits = 0;
  for (const std::uint32_t basic_block : visited_) {
    if (std::ranges::none_of(successors_of(basic_block),
                             [&](std::uint32_t next) { return leads_out(next); })) {
      continue;
    }
    if (program_.basic_blocks[basic_block].terminator == Terminator::kFallThrough) {
      ++exits;
    } else {
      add_exit(&warp_.context->terminator_of(basic_block), outlook, exits);
    }
  }
  // Any comparison counts, since its outcome may reach an exit through memory or another warp.
  const auto may_change = [&](const auto& entry) {
    return is_comparison(*entry.first) && instructions_until_change(entry.second) != kNever;
  };
  outlook.may_end = warp_.live == 0 || (exits > 0 && std::ranges::any_of(histories_, may_change));
  outlook.has_one_exit = exits == 1;
  return outlook;
}

}  // namespace warpbook::sim::engine
