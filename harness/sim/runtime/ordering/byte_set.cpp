#include "sim/runtime/ordering/byte_set.h"

#include <algorithm>
#include <bit>

namespace warpbook::sim::runtime {

void ByteSet::append(ByteRange range) {
  if (range.begin >= range.end) return;
  constexpr std::uint64_t kFull = ~std::uint64_t{0};
  const std::uint64_t first = range.begin / 64;
  const std::uint64_t last = (range.end - 1) / 64;
  const std::uint64_t head = kFull << range.begin % 64;
  const std::uint64_t tail = kFull >> (63 - (range.end - 1) % 64);
  if (first == last) return append_words(first, first + 1, head & tail);
  append_words(first, first + 1, head);
  append_words(first + 1, last, kFull);
  append_words(last, last + 1, tail);
}

void ByteSet::append_words(std::uint64_t first, std::uint64_t end, std::uint64_t mask) {
  if (first == end || mask == 0) return;
  if (!runs_.empty() && runs_.back().end > first) {  // Two ranges meet inside one word.
    mask |= runs_.back().mask;
    if (--runs_.back().end == runs_.back().first) runs_.pop_back();
  }
  if (!runs_.empty() && runs_.back().end == first && runs_.back().mask == mask) {
    runs_.back().end = end;
  } else {
    runs_.push_back({first, end, mask});
  }
}

ByteRange ByteSet::bounds() const {
  if (empty()) return {};
  return {runs_.front().first * 64 + std::countr_zero(runs_.front().mask),
          runs_.back().end * 64 - std::countl_zero(runs_.back().mask)};
}

std::uint64_t ByteSet::count() const {
  std::uint64_t total = 0;
  for (const Run& run : runs_) total += (run.end - run.first) * std::popcount(run.mask);
  return total;
}

std::vector<ByteSet::Run>::const_iterator ByteSet::first_run_past(std::uint64_t word) const {
  return std::partition_point(runs_.begin(), runs_.end(),
                              [word](const Run& run) { return run.end <= word; });
}

ByteSet::Overlap ByteSet::overlap(const ByteSet& other) const {
  Overlap found;
  if (empty() || other.empty()) return found;
  auto ours = first_run_past(other.runs_.front().first);
  auto theirs = other.first_run_past(runs_.front().first);
  while (ours != runs_.end() && theirs != other.runs_.end()) {
    const std::uint64_t first = std::max(ours->first, theirs->first);
    const std::uint64_t end = std::min(ours->end, theirs->end);
    const std::uint64_t both = ours->mask & theirs->mask;
    if (first < end && both != 0) {
      if (found.count == 0) found.first = first * 64 + std::countr_zero(both);
      found.count += (end - first) * std::popcount(both);
    }
    ++(ours->end == end ? ours : theirs);
  }
  return found;
}

void ByteSet::exclude_from(ByteRange& window, std::uint64_t offset) const {
  const auto next = first_run_past(offset / 64);
  if (next != runs_.end()) window.end = std::min(window.end, next->first * 64);
  if (next != runs_.begin()) window.begin = std::max(window.begin, std::prev(next)->end * 64);
}

void ByteSetBuilder::add_page(std::uint64_t page) {
  if (page >= pages_.size()) pages_.resize(page + 1);
  pages_[page] = std::make_unique<Page>();
}

ByteSet ByteSetBuilder::build() const {
  ByteSet set;
  for (std::uint64_t page = 0; page < pages_.size(); ++page) {
    if (!pages_[page]) continue;
    for (std::uint64_t at = 0; at < kPageWords; ++at) {
      const std::uint64_t index = page * kPageWords + at;
      set.append_words(index, index + 1, (*pages_[page])[at]);
    }
  }
  return set;
}

}  // namespace warpbook::sim::runtime
