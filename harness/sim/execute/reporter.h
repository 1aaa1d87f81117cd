// Collects the engine's findings. A repeat costs little more than a count.
#pragma once

#include <tuple>

#include "sim/decode/program.h"
#include "sim/execute/launch.h"

namespace warpbook::sim::engine {

struct Warp;

class Reporter {
 public:
  Reporter(const Program& program, const Launch& launch, FindingLog& log)
      : program_(program), launch_(launch), log_(log) {}

  // The finding to fill in, or null if this one only repeats an earlier one.
  Finding* add(FindingType type, std::uint32_t pc, std::uint32_t other_pc = kNone,
               std::uint64_t count = 1);
  void add(Finding finding, std::uint32_t pc);
  // Follows the lane's call stack out to the kernel.
  Site site(std::string role, const Warp& warp, int lane, std::uint32_t pc) const;
  void flush();

 private:
  using Key = std::tuple<std::uint32_t, std::uint32_t, FindingType>;

  const Program& program_;
  const Launch& launch_;
  FindingLog& log_;
  std::deque<Finding> findings_;
  std::map<Key, Finding*> by_place_;
};

Dim3 position_in(const Dim3& extent, std::uint64_t index);
std::string name_of(MemorySpace space);
std::string hexadecimal(std::uint64_t value);
// Adds the facts and sites that say which allocation a finding is about.
void describe(const Allocation& allocation, Finding& finding);

}  // namespace warpbook::sim::engine
