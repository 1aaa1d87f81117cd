// What a GPU's driver supplies to kernels: printf, assert, malloc and free.
#include <algorithm>

#include "sim/execute/format.h"
#include "sim/execute/transfer.h"

namespace warpbook::sim::engine {
namespace {

// So that a flood of empty lines also reaches the limit.
constexpr std::uint64_t kLeastBytesPerPrint = 16;

// One lane's call.
class LibraryCall : public FormatArguments {
 public:
  LibraryCall(Warp& warp, int lane, const CallSite& call, std::uint32_t pc)
      : warp_(warp), state_(*warp.state), lane_(lane), call_(call), pc_(pc) {}

  void print() {
    const std::uint64_t limit = state_.context.launch.print_limit;
    next_ = argument(1);
    const std::string text = format(string_at(argument(0), limit), *this, limit);
    state_.printed_bytes += std::max<std::uint64_t>(text.size(), kLeastBytesPerPrint);
    if (state_.printed_bytes > limit) {
      report(FindingType::kOutputFloodPrintf)->facts.set(fact::kLimitBytes, limit);
      state_.halt(kLaunchFailure);
    }
    if (state_.context.launch.print) state_.context.launch.print(text);
    give(arguments_read_);
  }

  void fail_assertion() {
    constexpr std::size_t kMaxCondition = 1000;
    state_.fail(kAssertFailed);
    if (Finding* finding = report(FindingType::kAssertFailed)) {
      finding->facts.set(fact::kCondition, string_at(argument(0), kMaxCondition));
    }
  }

  void allocate() {
    const Allocation* allocation = state_.context.memory.allocate(
        MemoryKind::kHeap, state_.context.device, std::max<std::uint64_t>(argument(0), 1));
    give(allocation != nullptr ? allocation->base : 0);
    if (allocation != nullptr) return;
    if (Finding* note = report(FindingType::kInvalidPointerHeapFull)) {
      note->facts.set(fact::kBytes, argument(0));
    }
  }

  void release() {
    const std::uint64_t address = argument(0);
    if (address == 0) return;
    Allocation* allocation = state_.context.memory.find(address);
    const bool is_from_malloc = allocation != nullptr && allocation->base == address &&
                                allocation->kind == MemoryKind::kHeap;
    if (is_from_malloc && !allocation->freed) {
      state_.context.memory.release(*allocation);
      for (MemoryRegion& region : state_.recent_regions) {
        if (region.allocation == allocation) region = {};
      }
      ++state_.frees;
    } else if (Finding* finding = is_from_malloc
                                      ? report(FindingType::kUseAfterFreeDeviceDoubleFree)
                                      : report(FindingType::kInvalidPointerDeviceFree)) {
      finding->facts.set(fact::kAddress, hexadecimal(address));
    }
  }

  std::uint64_t next(int bytes) override {
    const std::uint64_t address = (next_ + bytes - 1) / bytes * bytes;
    next_ = address + bytes;
    ++arguments_read_;
    return read(address, bytes);
  }

  std::string string_at(std::uint64_t address, std::size_t max_length) override {
    std::string text;
    while (text.size() < max_length) {
      const auto character = static_cast<char>(read(address++, 1));
      if (character == '\0') break;
      text += character;
    }
    return text;
  }

 private:
  std::uint64_t read(std::uint64_t address, std::uint32_t size) {
    const std::optional<MemoryRegion> region =
        resolve(warp_, lane_, address, {pc_, AccessKind::kLoad, size});
    if (!region) return 0;
    const std::uint64_t offset = region->offset + (address - region->address);
    const bool is_local = region->space == MemorySpace::kLocal;
    const std::uint64_t index = offset + (is_local ? std::uint64_t{warp_.local_stride} * lane_ : 0);
    if (state_.context.tracks_definedness && region->defined != nullptr) {
      if (const std::uint64_t bits =
              undefined_bits(region->defined + index, static_cast<int>(size))) {
        report_use(
            warp_, lane_, pc_,
            taint_in_memory(warp_, lane_, pc_, region->space, region->allocation, offset, bits),
            "argument");
      }
    }
    std::uint64_t value = 0;
    std::memcpy(&value, region->bytes + index, size);
    return value;
  }

  // Reads 8 bytes, as the arguments of these functions are all pointers and sizes.
  std::uint64_t argument(std::size_t index) {
    if (index >= call_.arguments.size()) return 0;
    const std::uint64_t frame = warp_.get(kFramePointer, lane_);
    return read(frame + kLocalCellBytes + call_.arguments[index].offset, sizeof(std::uint64_t));
  }

  void give(std::uint64_t value) {
    if (call_.results.empty() || call_.results[0].size == 0) return;
    const std::size_t index = parameter_index(warp_, lane_, call_.results[0]);
    const std::size_t size = std::min<std::size_t>(call_.results[0].size, sizeof value);
    std::memcpy(&warp_.local.bytes[index], &value, size);
    if (!warp_.local.defined.empty()) std::memset(&warp_.local.defined[index], 0xff, size);
  }

  Finding* report(FindingType type) {
    Finding* finding = state_.reporter.add(type, pc_);
    if (finding != nullptr)
      finding->sites.push_back(state_.reporter.site("call", warp_, lane_, pc_));
    return finding;
  }

  Warp& warp_;
  LaunchState& state_;
  int lane_;
  const CallSite& call_;
  std::uint32_t pc_;
  std::uint64_t next_ = 0;
  std::uint64_t arguments_read_ = 0;
};

}  // namespace

void call_library(Warp& warp, const CallSite& call, std::uint32_t pc, LaneMask lanes) {
  warp.watch.stop();
  each_lane(lanes, [&](int lane) {
    LibraryCall one(warp, lane, call, pc);
    switch (call.callee) {
      case Callee::kPrintf:
        return one.print();
      case Callee::kAssertFail:
        return one.fail_assertion();
      case Callee::kMalloc:
        return one.allocate();
      default:
        return one.release();
    }
  });
  // A GPU ends the kernel here. Anything that the other threads found later would only follow
  // from these ones' absence.
  if (call.callee == Callee::kAssertFail) warp.state->halt(kAssertFailed);
}

}  // namespace warpbook::sim::engine
