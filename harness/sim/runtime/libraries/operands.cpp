#include "sim/runtime/libraries/operands.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace warpbook::sim::runtime {
namespace {

using libraries::Layout;

// In bytes from the pointer. Doubles, since a program's sizes may overflow any integer.
std::pair<double, double> reach_of(const Layout& layout) {
  auto low = static_cast<double>(layout.first), high = low + 1;
  for (const libraries::Axis& axis : layout.axes) {
    (axis.stride < 0 ? low : high) +=
        static_cast<double>(axis.count - 1) * static_cast<double>(axis.stride);
  }
  const auto bytes = static_cast<double>(layout.element_bytes());
  return {low * bytes, high * bytes};
}

// Calls `visit(offset, bytes)` for each run of neighbouring elements.
template <typename Visit>
void for_each_run(const Operand& operand, const Buffer& buffer, const Visit& visit) {
  Layout layout = operand.layout;
  std::int64_t run = 1;
  for (int sweep = 0; sweep < 2; ++sweep) {  // A transposed matrix has its axes the other way.
    for (libraries::Axis& axis : layout.axes) {
      if (axis.stride == run) run *= std::exchange(axis.count, 1);
      if (axis.stride == 0) axis.count = 1;
    }
  }
  const auto& [x, y, z, batch] = layout.axes;
  for (std::int64_t b = 0; b < batch.count; ++b) {
    for (std::int64_t k = 0; k < z.count; ++k) {
      for (std::int64_t j = 0; j < y.count; ++j) {
        for (std::int64_t i = 0; i < x.count; ++i) {
          visit(operand.address - buffer.base + layout.offset(i, j, k, b),
                static_cast<std::uint64_t>(run * layout.element_bytes()));
        }
      }
    }
  }
}

ByteSet bytes_of(const Operand& operand, const Buffer& buffer) {
  ByteSetBuilder bytes;
  for_each_run(operand, buffer,
               [&](std::uint64_t at, std::uint64_t count) { bytes.add(at, count); });
  return bytes.build();
}

}  // namespace

void Operands::report(FindingType type, const Operand& operand, const Buffer* buffer, Facts facts) {
  facts.insert({{fact::kCall, call_}, {fact::kArgument, operand.name}});
  Finding finding(type, {host_site("call", site_)}, std::move(facts));
  if (buffer != nullptr) buffer->describe(finding);
  place_.call.describe_graph(finding);
  region_.add(std::move(finding));
}

Buffer& Operands::locate(const Operand& operand) {
  const auto reject = [&](FindingType type, const Buffer* buffer, Facts facts = {}) {
    report(type, operand, buffer, std::move(facts));
    throw BadOperand{};
  };
  const auto reject_pointer = [&](const Buffer* buffer, const char* reason) {
    reject(FindingType::kInvalidPointerLibrary, buffer, {{fact::kReason, reason}});
  };
  Buffer* const buffer = memory_.buffer_at(operand.address);
  if (buffer == nullptr) reject_pointer(nullptr, operand.address == 0 ? "null" : "host-memory");
  if (buffer->freed) reject(FindingType::kUseAfterFreeLibrary, buffer);
  if (!memory_.can_reach(place_.device, *buffer)) reject_pointer(buffer, "other-device");
  if (operand.address % operand.layout.element_bytes() != 0) reject_pointer(buffer, "misaligned");

  const auto start = static_cast<double>(static_cast<std::int64_t>(operand.address - buffer->base));
  const auto [low, high] = reach_of(operand.layout);
  if (start + low < 0 || start + high > static_cast<double>(buffer->size)) {
    const auto element = static_cast<double>(operand.layout.element_bytes());
    const double farthest = start + low < 0 ? start + low : start + high - element;
    reject(FindingType::kOutOfBoundsLibrary, buffer,
           {{fact::kOffset, static_cast<std::int64_t>(std::clamp(farthest, -0x1p62, 0x1p62))},
            {fact::kAccessBytes, operand.layout.element_bytes()}});
  }
  memory_.prepare_for_kernel(*buffer);
  return *buffer;
}

Operands::Accesses& Operands::accesses_of(Buffer& buffer) {
  Accesses& accesses = accesses_[buffer.id];
  accesses.buffer = buffer.shared_from_this();
  return accesses;
}

libraries::Array Operands::read(const Operand& operand) {
  Buffer& buffer = locate(operand);
  ByteSetBuilder& reads = accesses_of(buffer).reads;
  std::optional<std::uint64_t> unwritten;
  for_each_run(operand, buffer, [&](std::uint64_t offset, std::uint64_t count) {
    reads.add(offset, count);
    if (unwritten || buffer.defined == nullptr) return;
    const void* const found = std::memchr(buffer.defined + offset, 0, count);
    if (found != nullptr) unwritten = static_cast<const std::uint8_t*>(found) - buffer.defined;
  });
  if (unwritten) {
    report(FindingType::kUninitializedLibrary, operand, &buffer,
           {{fact::kOffset, *unwritten}, {fact::kAccessBytes, operand.layout.element_bytes()}});
  }
  return {operand.layout, buffer.bytes + (operand.address - buffer.base)};
}

libraries::Array Operands::write(const Operand& operand) {
  Buffer& buffer = locate(operand);
  ByteSetBuilder& writes = accesses_of(buffer).writes;
  for_each_run(operand, buffer, [&](std::uint64_t offset, std::uint64_t count) {
    writes.add(offset, count);
    buffer.set_defined(offset, count, true);
  });
  return {operand.layout, buffer.bytes + (operand.address - buffer.base)};
}

void Operands::require_apart(const Operand& output, const Operand& input) {
  const Buffer& buffer = locate(output);
  if (&buffer != &locate(input)) return;
  if (bytes_of(output, buffer).overlap(bytes_of(input, buffer)).count == 0) return;
  report(FindingType::kInvalidApiOverlappingOperands, output, &buffer,
         {{fact::kSource, input.name}});
}

std::vector<Footprint> Operands::footprints() const {
  std::vector<Footprint> all;
  for (const auto& [id, accesses] : accesses_) {
    Footprint& footprint = all.emplace_back();
    footprint.buffer = accesses.buffer;
    footprint.reads = accesses.reads.build();
    footprint.writes = accesses.writes.build();
  }
  return all;
}

}  // namespace warpbook::sim::runtime
