#include "sim/asynchronous/operands.h"

#include "sim/execute/resolve.h"

namespace warpbook::sim::engine {

std::optional<Location> Issuer::locate(std::uint64_t address, std::uint64_t bytes, Within within,
                                       AccessKind kind, const char* what) const {
  const Request first_byte{op.pc, kind, 1};
  const std::optional<MemoryRegion> region = resolve(warp, lane, address, first_byte);
  if (!region) return std::nullopt;
  const auto misplaced = [&](FindingType type) {
    warp.state->fail(kIllegalAddress);
    report(type, {{fact::kArgument, what}, {fact::kSpace, name_of(region->space)}});
    return std::nullopt;
  };
  const bool is_shared = within != Within::kGlobal;
  if (region->space != (is_shared ? MemorySpace::kShared : MemorySpace::kGlobal)) {
    return misplaced(FindingType::kInvalidPointerWrongSpace);
  }
  Block* const block = is_shared ? &owner_of(*warp.block, region->bytes) : nullptr;
  if (within == Within::kBlock && block != warp.block) {
    return misplaced(FindingType::kInvalidPointerOtherBlock);
  }
  if (bytes > region->address + region->size - address) {
    resolve(warp, lane, region->address + region->size, first_byte);
    return std::nullopt;
  }
  if (!is_shared && warp.state->stall.is_running()) warp.state->stall.on_access(op.pc, address);
  return Location{*region, block, region->offset + (address - region->address)};
}

bool Issuer::is_aligned(std::uint64_t value, std::uint32_t alignment, const char* what) const {
  if (value % alignment == 0) return true;
  warp.state->fail(kMisalignedAddress);
  report(FindingType::kMisalignedAsyncOperand,
         {{fact::kArgument, what}, {fact::kValue, value % alignment}, {fact::kLimit, alignment}});
  return false;
}

Location Issuer::require(std::uint64_t address, std::uint64_t bytes, std::uint32_t alignment,
                         Within within, AccessKind kind, const char* what) const {
  const std::optional<Location> location = locate(address, bytes, within, kind, what);
  if (!location || !is_aligned(address, alignment, what)) warp.state->halt(kIllegalAddress);
  return *location;
}

void Issuer::report(FindingType type, Facts facts) const {
  Reporter& reporter = warp.state->reporter;
  reporter.add(Finding(type, {reporter.site("call", warp, lane, op.pc)}, std::move(facts)), op.pc);
}

void Issuer::halt(int cuda_error, FindingType type, Facts facts) const {
  report(type, std::move(facts));
  warp.state->halt(cuda_error);
}

void require_defined_operands(Warp& warp, const Op& op, LaneMask lanes) {
  if (!warp.shadow.any()) return;
  for (const Register& reg : op.sources()) {
    require_defined(warp, reg, lanes, op.pc,
                    reg.storage == Storage::kWide ? "address" : "synchronisation");
  }
}

}  // namespace warpbook::sim::engine
