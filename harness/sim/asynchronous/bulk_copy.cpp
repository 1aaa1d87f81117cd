#include "sim/asynchronous/bulk_copy.h"

#include "sim/asynchronous/mbarrier.h"
#include "sim/asynchronous/reduction.h"
#include "sim/asynchronous/tensor_box.h"

namespace warpbook::sim::engine {
namespace {

class BulkCopy {
 public:
  using Route = BulkForm::Route;

  BulkCopy(Warp& warp, const Op& op, int lane)
      : issuer_(warp, op, lane), form_(std::bit_cast<BulkForm>(op.operands.mode)) {
    if (form_.route != Route::kStore) find_barriers();
  }

  std::optional<Deadlock> missing_init() const {
    for (const Location& barrier : barriers_) {
      if (!is_initialised(barrier)) return explain_missing_init(issuer_, barrier);
    }
    return std::nullopt;
  }

  void run() {
    if (form_.route == Route::kFromRegisters) return send_registers();
    if (form_.is_tensor) return form_.route == Route::kLoad ? load_box() : store_box();
    const std::uint64_t bytes = issuer_.operand(BulkForm::kRest);
    if (!issuer_.is_aligned(bytes, TensorMap::kChunkBytes, "size")) {
      issuer_.warp.state->halt(kIllegalInstruction);
    }
    if (bytes != 0) copy(bytes);
  }

 private:
  // One in each block that receives the data.
  void find_barriers() {
    const Location named =
        locate_mbarrier(issuer_, issuer_.operand(BulkForm::kBarrier), Within::kCluster);
    if (!form_.multicasts) return barriers_.push_back(named);
    const std::vector<Block*>& blocks = issuer_.warp.block->cluster->blocks;
    const auto ranks = static_cast<std::uint16_t>(issuer_.operand(BulkForm::kMulticastMask));
    if (ranks >> blocks.size() != 0) {
      issuer_.halt(kIllegalInstruction, FindingType::kInvalidPointerClusterRank,
                   {{fact::kMask, hexadecimal(ranks)}, {fact::kLimit, blocks.size()}});
    }
    each_lane(ranks, [&](int rank) { barriers_.push_back(moved_to(*blocks[rank], named)); });
  }

  static Location moved_to(Block& block, Location location) {
    location.block = &block;
    location.region.bytes = block.shared.bytes.data();
    location.region.defined = block.shared.defined.data();
    return location;
  }

  Reduction reduction(TensorType type) const {
    const std::optional<Reduction> found = reduction_of(issuer_.op.memory.atomic, type);
    if (found) return *found;
    issuer_.halt(kIllegalInstruction, FindingType::kInvalidPointerTensorMap,
                 {{fact::kReason, "type"}});
  }

  BarrierAddress first_barrier() const {
    return barriers_.empty() ? BarrierAddress{} : address_of_mbarrier(barriers_[0]);
  }

  void deliver(Payload& payload, Side destination) {
    for (const Location& barrier : barriers_) {
      if (!form_.multicasts && barrier.block != destination.memory.block) {
        issuer_.halt(kIllegalAddress, FindingType::kInvalidPointerOtherBlock,
                     {{fact::kArgument, "mbarrier"}, {fact::kReason, "apart"}});
      }
      destination.memory = moved_to(*barrier.block, destination.memory);
      payload.write(destination, AsyncQueue::kMbarrier, address_of_mbarrier(barrier),
                    reduction(form_.type));
      complete_bytes(issuer_, barrier, payload.bytes().size());
    }
  }

  void copy(std::uint64_t bytes) {
    const bool stores = form_.route == Route::kStore;
    const Location from =
        issuer_.require(issuer_.operand(BulkForm::kSource), bytes, TensorMap::kChunkBytes,
                        form_.route == Route::kLoad ? Within::kGlobal : Within::kBlock,
                        AccessKind::kLoad, "source");
    const Location to = issuer_.require(
        issuer_.operand(BulkForm::kDestination), bytes, TensorMap::kChunkBytes,
        stores ? Within::kGlobal : Within::kCluster, AccessKind::kStore, "destination");
    Payload payload(issuer_.warp, issuer_.op, bytes);
    payload.read(whole(payload, from), stores ? AsyncQueue::kBulk : AsyncQueue::kMbarrier,
                 first_barrier());
    if (!stores) return deliver(payload, whole(payload, to));
    payload.write(whole(payload, to), AsyncQueue::kBulk, {}, reduction(form_.type));
  }

  Side whole(Payload& payload, const Location& at) const {
    return {at, {payload.extent(at.offset, payload.bytes().size(), issuer_.lane, 0)}};
  }

  void load_box() {
    const TensorBox box(issuer_, issuer_.operand(BulkForm::kSource), BulkForm::kRest,
                        AccessKind::kLoad);
    Payload payload(issuer_.warp, issuer_.op, box.bytes());
    Side tile = box.in_shared(payload, issuer_.operand(BulkForm::kDestination), Within::kCluster);
    box.load(payload, first_barrier());
    deliver(payload, std::move(tile));
  }

  void store_box() {
    const TensorBox box(issuer_, issuer_.operand(BulkForm::kDestination), BulkForm::kRest,
                        AccessKind::kStore);
    Payload payload(issuer_.warp, issuer_.op, box.bytes());
    payload.read(box.in_shared(payload, issuer_.operand(BulkForm::kSource), Within::kBlock),
                 AsyncQueue::kBulk);
    payload.write(box.in_global(payload), AsyncQueue::kBulk, {}, reduction(box.map().type));
  }

  void send_registers() {
    const std::uint32_t element = TensorMap{.type = form_.type}.element_bytes();
    const std::size_t count = issuer_.op.sources().size() - BulkForm::kRest;
    Payload payload(issuer_.warp, issuer_.op, count * element);
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t value = issuer_.operand(BulkForm::kRest + static_cast<int>(i));
      std::memcpy(&payload.bytes()[i * element], &value, element);
    }
    const Location to =
        issuer_.require(issuer_.operand(BulkForm::kDestination), count * element, count * element,
                        Within::kCluster, AccessKind::kStore, "destination");
    deliver(payload, whole(payload, to));
  }

  const Issuer issuer_;
  const BulkForm form_;
  std::vector<Location> barriers_;
};

std::optional<Deadlock> first_missing_init(Warp& warp, const Op& op, LaneMask lanes) {
  require_defined_operands(warp, op, lanes);
  std::optional<Deadlock> missing;
  each_lane(lanes, [&](int lane) {
    if (!missing) missing = BulkCopy(warp, op, lane).missing_init();
  });
  return missing;
}

}  // namespace

const WaitForm kBulkCopy{
    [](Warp& warp, const Op& op, LaneMask lanes) { return !first_missing_init(warp, op, lanes); },
    [](Warp& warp, const Op& op, LaneMask lanes) {
      each_lane(lanes, [&](int lane) { BulkCopy(warp, op, lane).run(); });
    },
    /*may_fail=*/false,
    [](Warp& warp, const Op& op, LaneMask lanes) {
      return first_missing_init(warp, op, lanes).value();
    }};

}  // namespace warpbook::sim::engine
