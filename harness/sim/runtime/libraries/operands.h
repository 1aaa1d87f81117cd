// The device memory that one library call uses, checked as a kernel's accesses would be.
#pragma once

#include "sim/libraries/array.h"
#include "sim/runtime/memory/memory.h"
#include "sim/runtime/streams/task.h"

namespace warpbook::sim::runtime {

struct Operand {
  const char* name = "";  // Of the parameter, as the library's manual has it.
  std::uint64_t address = 0;
  libraries::Layout layout;
};

// Ends a library's work. The finding is already reported.
struct BadOperand {};

class Operands {
 public:
  // `call` and `site` are the library's; in a graph, `place` has those of the graph's launch.
  Operands(Memory& memory, Region& region, const Placement& place, const char* call,
           const HostSite& site)
      : memory_(memory), region_(region), place_(place), call_(call), site_(site) {}

  // These throw BadOperand.
  libraries::Array read(const Operand& operand);
  libraries::Array write(const Operand& operand);
  // Reports any byte that the two share.
  void require_apart(const Operand& output, const Operand& input);

  std::vector<Footprint> footprints() const;

 private:
  struct Accesses {
    std::shared_ptr<Buffer> buffer;
    ByteSetBuilder reads, writes;
  };

  Buffer& locate(const Operand& operand);
  Accesses& accesses_of(Buffer& buffer);
  void report(FindingType type, const Operand& operand, const Buffer* buffer, Facts facts = {});

  Memory& memory_;
  Region& region_;
  const Placement& place_;
  const char* call_;
  const HostSite& site_;
  std::map<std::uint32_t, Accesses> accesses_;  // By the buffer's id.
};

}  // namespace warpbook::sim::runtime
