// The lanes that diverge at a branch reconverge at its immediate post-dominator.
#include <algorithm>

#include "sim/decode/decode.h"

namespace warpbook::sim::engine {
namespace {

// Node `basic_blocks.size()` stands for the end of the function.
using Graph = std::vector<std::vector<std::size_t>>;
constexpr std::size_t kUnknown = SIZE_MAX;

// The nodes that can reach the end, in post-order of a search backwards from it.
std::vector<std::size_t> order_from_end(const Graph& graph) {
  const std::size_t end = graph.size();
  Graph predecessors(end + 1);
  for (std::size_t node = 0; node < end; ++node) {
    for (const std::size_t next : graph[node]) predecessors[next].push_back(node);
  }
  std::vector<std::size_t> order;
  std::vector<std::size_t> stack{end};
  std::vector<bool> seen(end + 1);
  while (!stack.empty()) {
    std::vector<std::size_t>& waiting = predecessors[stack.back()];
    if (waiting.empty()) {
      order.push_back(stack.back());
      stack.pop_back();
      continue;
    }
    const std::size_t node = waiting.back();
    waiting.pop_back();
    if (!seen[node]) stack.push_back(node);
    seen[node] = true;
  }
  return order;
}

// Cooper, Harvey and Kennedy's iteration, on the reversed graph.
std::vector<std::size_t> post_dominators(const Graph& graph) {
  const std::vector<std::size_t> order = order_from_end(graph);
  std::vector<std::size_t> rank(graph.size() + 1);
  for (std::size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  std::vector<std::size_t> parent(graph.size() + 1, kUnknown);
  parent.back() = graph.size();
  for (bool changed = true; changed;) {
    changed = false;
    for (auto node = order.rbegin() + 1; node != order.rend(); ++node) {
      std::size_t common = kUnknown;
      for (std::size_t next : graph[*node]) {
        if (parent[next] == kUnknown) continue;
        if (common == kUnknown) common = next;
        while (common != next) {
          std::size_t& lower = rank[common] < rank[next] ? common : next;
          lower = parent[lower];
        }
      }
      changed |= parent[*node] != common;
      parent[*node] = common;
    }
  }
  return parent;
}

bool leads_straight_out(const FunctionCode& code, std::size_t index) {
  constexpr int kMaxHops = 4;
  for (int hop = 0; hop < kMaxHops && index < code.basic_blocks.size(); ++hop) {
    const BasicBlock& basic_block = code.basic_blocks[index];
    if (basic_block.only_exits || basic_block.terminator == Terminator::kTrap) return true;
    const std::vector<std::size_t> next = successors(code, index);
    if (basic_block.terminator != Terminator::kBranch || basic_block.length != 1 ||
        next.size() != 1)
      return false;
    index = next[0];
  }
  return false;
}

}  // namespace

std::vector<std::size_t> successors(const FunctionCode& code, std::size_t index) {
  const BasicBlock& basic_block = code.basic_blocks[index];
  std::vector<std::size_t> next;
  switch (basic_block.terminator) {
    case Terminator::kBranch:
      next.push_back(index + basic_block.target);
      break;
    case Terminator::kSwitch:
      for (const std::int32_t target : code.function.tables[basic_block.detail]) {
        next.push_back(index + target);
      }
      break;
    case Terminator::kReturn:
    case Terminator::kExit:
    case Terminator::kTrap:
      next.push_back(code.basic_blocks.size());
      break;
    default:
      return {index + 1};
  }
  if (code.ops[basic_block.first_op + basic_block.op_count].guarded) next.push_back(index + 1);
  return next;
}

void find_reconvergence_points(FunctionCode& code) {
  const std::size_t end = code.basic_blocks.size();
  // Nobody waits for a thread that exits, so an early return must not put off the others'
  // reconvergence to the end of the kernel. Such edges count only where there is no other way out.
  Graph graph(end);
  for (std::size_t index = 0; index < end; ++index) {
    graph[index] = successors(code, index);
    if (graph[index].size() == 2 && code.basic_blocks[index].terminator == Terminator::kBranch) {
      std::erase_if(graph[index], [&](std::size_t next) { return leads_straight_out(code, next); });
    }
  }
  std::vector<bool> gets_out(end + 1);
  for (const std::size_t node : order_from_end(graph)) gets_out[node] = true;
  for (std::size_t index = end; index-- > 0;) {
    if (gets_out[index] || graph[index].size() == successors(code, index).size()) continue;
    graph[index] = successors(code, index);
    for (const std::size_t node : order_from_end(graph)) gets_out[node] = true;
  }

  const std::vector<std::size_t> parent = post_dominators(graph);
  for (std::size_t index = 0; index < end; ++index) {
    if (parent[index] < end)
      code.basic_blocks[index].reconvergence = static_cast<std::int32_t>(parent[index] - index);
  }
}

}  // namespace warpbook::sim::engine
