// A graph keeps the address of the host memory that it copies, and may outlive that memory.
#pragma once

#include "sim/runtime/calls/api_call.h"

namespace warpbook::sim::runtime {

// Pageable memory on one side of a graph's copy.
struct PageableOperand {
  std::uint64_t address = 0;
  std::optional<StackFrame> frame;  // If it is a local variable,
  int thread = 0;                   // of this thread.
  std::optional<HostSite> freed_at;

  // Reports it, and returns true, if the memory is gone. `side` is "source" or "destination".
  bool report_if_dead(ApiCall& call, Region& region, const char* side) const;
};

class PageableOperands {
 public:
  explicit PageableOperands(HostWatch& watch) : watch_(watch) {}

  // The operand is watched for as long as anyone holds it.
  std::shared_ptr<const PageableOperand> watch(ApiCall& call, std::uint64_t address);
  void note_freed(ByteRange block);

 private:
  HostWatch& watch_;
  std::map<std::uint64_t, std::weak_ptr<PageableOperand>> off_the_stack_;  // By address.
};

}  // namespace warpbook::sim::runtime
