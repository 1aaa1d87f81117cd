#include "sim/checkers/asynchronous/cluster_memory.h"

#include <bit>

namespace warpbook::sim::races {
namespace {

// How likely an old access is to race with a later one that the new one does not race with.
int remoteness(const Mark& old, const Mark& mark) {
  constexpr int kWarpgroupThreads = 4 * kWarpSize;
  if (old.time == 0) return 0;
  if (old.agent == mark.agent) return (old.bytes() & ~mark.bytes()) != 0 ? 1 : 0;
  if (old.is(Mark::kAsync)) return 4;
  const int apart = old.thread ^ mark.thread;
  return apart >= kWarpgroupThreads ? 3 : apart >= kWarpSize ? 2 : 1;
}

std::uint64_t first_shared_byte(const Mark& old, const Mark& mark, std::uint64_t word) {
  return word * kWordBytes + std::countr_zero(old.bytes() & mark.bytes());
}

}  // namespace

ClusterMemory::ClusterMemory(const LaunchInfo& launch, ClusterOrder& order, HazardLog& log,
                             bool checks_thread_pairs)
    : launch_(launch),
      order_(order),
      log_(log),
      checks_thread_pairs_(checks_thread_pairs),
      threads_per_block_(static_cast<int>(launch.block.count() + kWarpSize - 1) / kWarpSize *
                         kWarpSize),
      blocks_(launch.cluster.count()) {}

Party ClusterMemory::party_of(const Mark& mark) const {
  return {mark, blocks_[mark.thread / threads_per_block_].index};
}

[[gnu::always_inline]] inline void ClusterMemory::compare(const Mark& old, const Mark& mark,
                                                          std::uint64_t word) {
  if ((old.bytes() & mark.bytes()) == 0) return;
  if (!order_.precedes(old, *past_, mark.thread)) [[unlikely]] {
    report_pair(old, mark, word);
  } else if (access_->reads_by_async_proxy && past_->fenced[old.agent] <= old.time &&
             order_.is_in_generic_proxy(old)) [[unlikely]] {
    report_proxy(old, mark, word);
  }
}

void ClusterMemory::check(const Access& access, const Extent& extent, Mark mark) {
  access_ = &access;
  extent_ = &extent;
  past_ = &order_.past_of(mark.thread / kWarpSize, mark.thread % kWarpSize);
  std::vector<Word>& words = blocks_[access.rank].words;
  const std::uint64_t end = extent.offset + extent.bytes;
  if (end > words.size() * kWordBytes) words.resize((end + kWordBytes - 1) / kWordBytes);
  const bool writes = mark.is(Mark::kWrites);
  const bool supersedes = writes && !mark.is(Mark::kStrong);
  const std::uint32_t details = mark.details;
  for (std::uint64_t at = extent.offset; at < end;) {
    const std::uint64_t index = at / kWordBytes;
    const std::uint64_t next = std::min(end, (index + 1) * kWordBytes);
    const std::uint32_t bytes = ((1U << (next - at)) - 1) << at % kWordBytes;
    Word& word = words[index];
    mark.details = details | bytes << Mark::kBytesShift;
    if (word.write.time != 0) mark.details |= Mark::kReplaces;
    at = next;

    compare(word.write, mark, index);
    if (writes || word.latest.is(Mark::kWrites)) compare(word.latest, mark, index);
    if (writes || word.other.is(Mark::kWrites)) compare(word.other, mark, index);
    if (supersedes) {
      if ((word.latest.bytes() & ~bytes) == 0) word.latest = {};
      if ((word.other.bytes() & ~bytes) == 0) word.other = {};
      if ((word.write.bytes() & ~bytes) != 0) word.other = word.write;
      word.write = mark;
    } else {
      const int distance = remoteness(word.latest, mark);
      if (distance > 0 && distance >= remoteness(word.other, mark)) word.other = word.latest;
      word.latest = mark;
    }
  }
}

// An unordered pair does not say which of the two was meant to come first. A word's first write is
// surely meant to precede its reads, and work whose issue precedes an access is meant to as well.
Hazard ClusterMemory::hazard_of(const Mark& reader, const Mark& writer,
                                bool writer_is_older) const {
  const bool is_first_write = !writer.is(Mark::kReplaces);
  if (writer.is(Mark::kAsync)) {
    const bool was_issued = writer_is_older && order_.issue_precedes(writer, *past_, reader.thread);
    return is_first_write || was_issued ? Hazard::kInFlight : Hazard::kRefilled;
  }
  return reader.is(Mark::kAsync) && !is_first_write && !writer_is_older ? Hazard::kSourceInUse
                                                                        : Hazard::kUnordered;
}

[[gnu::noinline]] void ClusterMemory::report_pair(const Mark& old, const Mark& mark,
                                                  std::uint64_t word) {
  if (old.is(Mark::kStrong) && mark.is(Mark::kStrong)) return;
  if (!checks_thread_pairs_ && !old.is(Mark::kAsync) && !mark.is(Mark::kAsync)) return;
  // Findings point at the read if there is one, and else at the plain write.
  const auto rank_of = [](const Mark& each) {
    return !each.is(Mark::kWrites) ? 0 : each.is(Mark::kStrong | Mark::kAsync) ? 2 : 1;
  };
  const bool old_leads = rank_of(old) < rank_of(mark);
  const Mark &first = old_leads ? old : mark, &second = old_leads ? mark : old;
  Incident incident{Hazard::kUnordered,
                    party_of(first),
                    party_of(second),
                    nullptr,
                    first_shared_byte(old, mark, word),
                    access_->rank};
  const std::optional<AsyncForm>& form = launch_.instructions[second.pc()].async;
  if (form && form->action != AsyncForm::Action::kIssue) {
    const bool both_init = first.pc() == second.pc();
    incident.hazard = both_init ? Hazard::kSameValue : Hazard::kBeforeInit;
  } else if (!first.is(Mark::kWrites)) {
    incident.hazard = hazard_of(first, second, !old_leads);
  } else if (stores_same_value(old, mark, word)) {
    incident.hazard = Hazard::kSameValue;
  } else if (second.is(Mark::kAsync) && !old_leads) {
    incident.hazard = Hazard::kInFlight;
  }
  incident.issuer_waited = incident.hazard == Hazard::kInFlight && order_.was_awaited(second);
  log_.add(incident);
}

[[gnu::noinline]] void ClusterMemory::report_proxy(const Mark& old, const Mark& mark,
                                                   std::uint64_t word) {
  log_.add({old.is(Mark::kAsync) ? Hazard::kCopyWithoutProxyFence : Hazard::kNoProxyFence,
            party_of(mark), party_of(old), nullptr, first_shared_byte(old, mark, word),
            access_->rank});
}

bool ClusterMemory::stores_same_value(const Mark& old, const Mark& mark, std::uint64_t word) const {
  if (extent_->stored == nullptr || old.is(Mark::kStrong) || mark.is(Mark::kStrong)) return false;
  for (std::uint32_t rest = old.bytes() & mark.bytes(); rest != 0; rest &= rest - 1) {
    const std::uint64_t offset = word * kWordBytes + std::countr_zero(rest);
    std::byte before = access_->memory[offset];
    // The other lanes of this very instruction have not reached memory yet.
    for (const Extent* other = access_->extents.data(); other != extent_; ++other) {
      if (offset - other->offset < other->bytes) before = other->stored[offset - other->offset];
    }
    if (before != extent_->stored[offset - extent_->offset]) return false;
  }
  return true;
}

void ClusterMemory::keep_alive(int rank, std::uint64_t offset, const Mark& mark) {
  blocks_[rank].needs[mark.agent] = {mark, offset};
  if (order_.has_started(rank, order_.past_of(mark.thread / kWarpSize, mark.thread % kWarpSize))) {
    return;
  }
  log_.add({Hazard::kBlockNotStarted, party_of(mark), std::nullopt, nullptr, offset, rank});
}

// A block's memory lasts until its last thread exits, so any of them may be the one that waits.
void ClusterMemory::check_exits() {
  for (int rank = 0; rank < std::ssize(blocks_); ++rank) {
    if (blocks_[rank].needs.empty()) continue;
    const Past past = order_.past_of_block(rank);
    for (const auto& [agent, need] : blocks_[rank].needs) {
      if (past.done[agent] > need.mark.time) continue;
      const std::optional<AsyncForm>& form = launch_.instructions[need.mark.pc()].async;
      const bool is_store = form && form->queue == AsyncQueue::kBulk;
      log_.add({is_store ? Hazard::kExitDuringStore : Hazard::kBlockExited, party_of(need.mark),
                std::nullopt, nullptr, need.offset, rank});
    }
  }
}

}  // namespace warpbook::sim::races
