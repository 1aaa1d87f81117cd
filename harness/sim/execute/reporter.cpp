#include <charconv>

#include "sim/execute/state.h"

namespace warpbook::sim::engine {

Finding* Reporter::add(FindingType type, std::uint32_t pc, std::uint32_t other_pc,
                       std::uint64_t count) {
  const auto [entry, is_new] = by_place_.try_emplace({pc, other_pc, type});
  if (!is_new) {
    entry->second->count += count;
    return nullptr;
  }
  Finding& finding = findings_.emplace_back(type);
  finding.count = count;
  finding.facts.set(fact::kKernel, demangled(launch_.kernel));
  return entry->second = &finding;
}

void Reporter::add(Finding finding, std::uint32_t pc) {
  Finding* const first = add(finding.type, pc);
  if (first == nullptr) return;
  finding.facts.set(fact::kKernel, demangled(launch_.kernel));
  *first = std::move(finding);
}

Site Reporter::site(std::string role, const Warp& warp, int lane, std::uint32_t pc) const {
  Site site{std::move(role),
            {},
            {},
            position_in(launch_.grid, warp.block->index),
            position_in(launch_.block, warp.thread(lane))};
  const DeviceSite* last = nullptr;
  const auto append = [&](std::uint32_t at) {
    const DeviceSite* lines = program_.instructions[at].site;
    if (lines != nullptr && lines != last) {
      site.device.insert(site.device.end(), lines->begin(), lines->end());
    }
    last = lines;
  };
  append(pc);
  if (warp.stacks.empty()) return site;

  // A function that was copied for its call has the caller's lines already. Those of the other
  // calls
  // are added here, once each, however deep the recursion.
  const std::vector<Frame>& frames = warp.stacks[lane].frames;
  std::map<std::uint32_t, bool> seen;
  for (std::size_t depth = frames.size(); depth-- > 1;) {
    const BasicBlock& call = program_.basic_blocks[frames[depth].call];
    const auto shared = program_.shared_entries.find(frames[depth].function->source);
    if (shared == program_.shared_entries.end()) continue;
    const bool is_direct =
        program_.functions[call.function].calls[call.detail].callee == Callee::kDirect;
    if (is_direct && frames[depth].call + call.target != shared->second) continue;
    if (seen.emplace(frames[depth].call, true).second) append(call.first_pc + call.length - 1);
  }
  return site;
}

void Reporter::flush() {
  for (Finding& finding : findings_) log_.add(std::move(finding));
  findings_.clear();
  by_place_.clear();
}

Dim3 position_in(const Dim3& extent, std::uint64_t index) {
  if (index < extent.x) return {static_cast<std::uint32_t>(index), 0, 0};
  const std::uint64_t row = index / extent.x;
  return {static_cast<std::uint32_t>(index % extent.x), static_cast<std::uint32_t>(row % extent.y),
          static_cast<std::uint32_t>(row / extent.y)};
}

std::string name_of(MemorySpace space) {
  constexpr std::array kNames = {"global", "shared", "local", "constant", "texture"};
  return kNames.at(static_cast<std::size_t>(space));
}

std::string hexadecimal(std::uint64_t value) {
  std::array<char, 16> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr;
  return "0x" + std::string(digits.data(), end);
}

void describe(const Allocation& allocation, Finding& finding) {
  if (!allocation.name.empty()) finding.facts.set(fact::kBuffer, allocation.name);
  finding.facts.set(fact::kBufferBytes, allocation.size);
  if (!allocation.freed_at.empty()) {
    finding.sites.push_back({"freed", {}, allocation.freed_at, {}, {}});
  }
  if (!allocation.allocated_at.empty()) {
    finding.sites.push_back({"allocated", {}, allocation.allocated_at, {}, {}});
  }
}

}  // namespace warpbook::sim::engine
