#include "sim/execute/state.h"

namespace warpbook::sim::engine {
namespace {

constexpr std::size_t kMaxReads = 128;
constexpr int kFirstPatience = 4;
constexpr int kPatienceWithoutPolls = 32;
constexpr int kPatienceWithPolls = 1024;
constexpr int kSpinningRepeats = 16;
constexpr std::uint64_t kRestInstructions = 2048;

const std::vector<Register>& loop_state(const Warp& warp, const Path& path) {
  const Program& program = warp.context->program;
  const BasicBlock& basic_block = program.basic_blocks[path.basic_block];
  return program.functions[basic_block.function].loop_state[basic_block.loop];
}

}  // namespace

void SpinWatch::give_up(const Warp& warp) {
  stop();
  rests_until_ = warp.issued + kRestInstructions;
}

void SpinWatch::read(const Warp& warp, const std::byte* memory, std::uint32_t size,
                     std::uint32_t pc) {
  if (!anchored_) return;
  for (const Read& earlier : reads_) {
    if (earlier.memory == memory && earlier.size >= size) return;
  }
  if (reads_.size() == kMaxReads) return give_up(warp);
  reads_.push_back({memory, size, pc, {}, warp.state->frees});
  std::memcpy(reads_.back().value.data(), memory, size);
}

void SpinWatch::anchor(const Warp& warp, const Path& path) {
  anchored_ = true;
  has_read_clock_ = false;
  basic_block_ = path.basic_block;
  depth_ = path.depth;
  lanes_ = path.lanes;
  visits_ = 0;
  reads_.clear();
  local_.clear();
  registers_.clear();
  for (const Register& reg : loop_state(warp, path)) {
    const std::byte* first = warp.registers + reg.at;
    registers_.insert(registers_.end(), first, first + bytes_of(reg.storage));
  }
}

// Brent's search for a cycle: the anchor moves on after twice as many loop heads each time, so it
// also finds a spin that has loops inside it.
SpinWatch::Verdict SpinWatch::at_loop_head(const Warp& warp, const Path& path) {
  if (!anchored_ || ++visits_ > patience_) {
    patience_ = anchored_ ? 2 * patience_ : kFirstPatience;
    if (!anchored_) repeats_ = 0;
    if (patience_ > (polled_ ? kPatienceWithPolls : kPatienceWithoutPolls)) {
      give_up(warp);
    } else {
      anchor(warp, path);
    }
    return Verdict::kWorking;
  }
  if (path.basic_block != basic_block_ || path.depth != depth_ || path.lanes != lanes_)
    return Verdict::kWorking;

  bool is_same = !has_read_clock_;
  const std::byte* before = registers_.data();
  for (const Register& reg : loop_state(warp, path)) {
    is_same = is_same && std::memcmp(before, warp.registers + reg.at, bytes_of(reg.storage)) == 0;
    before += bytes_of(reg.storage);
  }
  if (is_same) {
    if (local_ == warp.local.bytes) return Verdict::kRepeating;
    local_ = warp.local.bytes;  // Too large to copy at every anchor.
  }
  if (reads_.size() == reads_last_time_) ++repeats_;
  reads_last_time_ = reads_.size();
  return polled_ && repeats_ >= kSpinningRepeats ? Verdict::kSpinning : Verdict::kWorking;
}

}  // namespace warpbook::sim::engine
