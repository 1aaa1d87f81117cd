// Notes which bytes of each buffer a kernel uses.
#pragma once

#include "sim/core/observer.h"
#include "sim/runtime/ordering/stream_races.h"

namespace warpbook::sim::runtime {

class FootprintObserver : public Observer {
 public:
  FootprintObserver(const StreamRaceChecker& races, const Timestamp& start)
      : races_(races), start_(start) {}

  void on_access(const WarpStep& step, const WarpAccess& access) override;
  void on_async_access(const WarpStep& step, const AsyncAccess& access) override;
  void on_fence(const WarpStep&, Scope scope) override { fenced_ |= scope != Scope::kBlock; }

  std::vector<Footprint> footprints() const;
  bool fenced() const { return fenced_; }

 private:
  struct Marks {
    std::shared_ptr<Buffer> buffer;
    bool contested = false;  // Unordered work uses the buffer too, so `changes` is needed.
    ByteSetBuilder reads, writes, atomic_reads, atomic_writes, changes, texels;
  };
  Marks& marks_for(const Allocation& allocation);

  const StreamRaceChecker& races_;
  const Timestamp& start_;
  std::map<std::uint32_t, Marks> marks_;  // By the buffer's id.
  std::array<Marks*, 16> recent_{};       // A cache of `marks_`.
  bool fenced_ = false;
};

}  // namespace warpbook::sim::runtime
