// Instructions that fill and empty fragments: wmma.load and .store, ldmatrix, stmatrix, movmatrix.
#include <algorithm>

#include "sim/tensor/move.h"
#include "sim/tensor/syntax.h"

namespace warpbook::sim::engine {
namespace {

constexpr int kMatrixRowBytes = 16;  // Of ldmatrix's 8 by 8 matrices.

MemoryForm matrix_access(AccessKind kind, StateSpace space, int lane_bytes, Storage storage) {
  MemoryForm form;
  form.kind = kind;
  form.space = space;
  form.element_bytes = storage == Storage::kWide ? 8 : 4;
  form.elements = lane_bytes / form.element_bytes;
  form.type = storage == Storage::kWide ? "b64" : "b32";
  return form;
}

// The index among the scratch registers' elements of the one that a lane has at `byte` in a pass.
int scratch_index(const MemoryForm& form, int pass, int lane, int byte, int element_bytes) {
  const int reg = pass * form.elements + byte / form.element_bytes;
  return ((reg * kWarpSize + lane) * form.element_bytes + byte % form.element_bytes) /
         element_bytes;
}

// `move.origins` comes as that of a load. Only wmma has a `stride`.
InstructionInfo emit_move(Builder& builder, const WaitForm& terminator, const MemoryForm& form,
                          MatrixMove move, const ptx::Operand& fragment, tensor::Element element,
                          const Address& address, std::optional<Register> stride) {
  const int scratch = static_cast<int>(move.passes.size()) * form.elements;
  const int per_register = form.element_bytes * kWarpSize / move.element_bytes;
  const int count = static_cast<int>(move.origins.size()) / per_register;
  std::vector<Register> results;
  std::vector sources{address.base};
  if (stride) sources.push_back(*stride);
  if (form.kind == AccessKind::kLoad) {
    results = matrix_destinations(builder, fragment, count, element);
  } else {
    std::ranges::copy(matrix_sources(builder, fragment, count, element),
                      std::back_inserter(sources));
    std::vector<std::uint16_t> inverse(scratch * per_register);
    for (std::size_t i = 0; i < move.origins.size(); ++i) inverse[move.origins[i]] = i;
    move.origins = std::move(inverse);
  }
  for (int i = 0; i < scratch; ++i) results.push_back(builder.scratch(storage_of(element)));
  if (stride) results.push_back(builder.scratch(address.base.storage));

  InstructionInfo info =
      warp_wide_info({Unit::kLoadStore, static_cast<double>(move.passes.size())});
  info.memory = form;
  Op& op = builder.terminate(terminator, results, sources);
  op.displacement = address.displacement;
  op.memory = form;
  op.plan = std::make_shared<MatrixMove>(std::move(move));
  return info;
}

// As ptxas does it. Factors in shared memory come by ldmatrix, where each lane reads 16 bytes of a
// line. Otherwise four lanes share a line, and each reads one register, or two of an accumulator.
int wmma_lane_bytes(tensor::Role role, tensor::Element element, StateSpace space, int line_bytes) {
  if (element == tensor::Element::kF64) return 8;
  if (role == tensor::Role::kAccumulator) return 2 * tensor::size_of(element);
  return space == StateSpace::kShared && line_bytes >= kMatrixRowBytes ? kMatrixRowBytes : 4;
}

MatrixMove plan_wmma_load(const tensor::Fragment& fragment, bool is_row_major, int line_bytes,
                          const MemoryForm& form) {
  const int size = tensor::size_of(fragment.element);
  const int lane_bytes = form.elements * form.element_bytes;
  const int lines = is_row_major ? fragment.rows : fragment.columns;
  const int tile_lines = std::min(8, lines);
  const int tile_bytes = std::min(line_bytes, lane_bytes * (lane_bytes == kMatrixRowBytes ? 1 : 4));
  const int lanes_per_line = tile_bytes / lane_bytes;
  MatrixMove move{.element_bytes = size, .line_bytes = line_bytes};
  std::vector<std::uint16_t> by_cell(fragment.rows * fragment.columns);
  for (int piece = 0; piece < lines * line_bytes / lane_bytes; ++piece) {
    const int lane = piece % kWarpSize;
    const int line_of_tiles = piece / lanes_per_line;
    const int tile = line_of_tiles / tile_lines;
    const int line = tile % (lines / tile_lines) * tile_lines + line_of_tiles % tile_lines;
    const int byte = tile / (lines / tile_lines) * tile_bytes + piece % lanes_per_line * lane_bytes;
    if (lane == 0) move.passes.emplace_back();
    MatrixMove::Pass& pass = move.passes.back();
    pass.lanes |= lane_bit(lane);
    pass.line[lane] = line;
    pass.byte[lane] = byte;
    for (int at = 0; at < lane_bytes; at += size) {
      const int along = (byte + at) / size;
      by_cell[is_row_major ? line * fragment.columns + along : along * fragment.columns + line] =
          scratch_index(form, piece / kWarpSize, lane, at, size);
    }
  }
  for (const int cell : fragment.cells) move.origins.push_back(by_cell[cell]);
  return move;
}

// wmma.load.a.sync.aligned.row.m16n16k16.f16 {registers}, [address], stride
// wmma.store.d.sync.aligned.row.m16n16k16.f32 [address], {registers}, stride
InstructionInfo decode_wmma_move(Builder& builder, const ptx::Instruction& instruction) {
  using enum tensor::Role;
  MatrixModifiers modifiers(instruction);
  const bool loads = modifiers.take("load");
  modifiers.require(loads || modifiers.take("store"));
  const tensor::Role role = loads && modifiers.take("a")   ? kA
                            : loads && modifiers.take("b") ? kB
                                                           : kAccumulator;
  modifiers.require(role != kAccumulator || modifiers.take(loads ? "c" : "d"));
  const bool is_row_major = modifiers.take_is_row_major();
  const tensor::Shape shape = modifiers.take_shape();
  const StateSpace space = modifiers.take_space();
  const tensor::Element element = modifiers.take_element();
  modifiers.require(is_wmma_fragment(role, shape, element));
  modifiers.finish();

  const tensor::Fragment fragment = tensor::wmma_fragment(role, shape, element);
  const int line_length = is_row_major ? fragment.columns : fragment.rows;
  const int line_bytes = line_length * tensor::size_of(element);
  const MemoryForm form =
      matrix_access(loads ? AccessKind::kLoad : AccessKind::kStore, space,
                    wmma_lane_bytes(role, element, space, line_bytes), storage_of(element));
  const Address address = builder.address(operand_at(instruction, loads ? 1 : 0), space);
  const Register stride = instruction.operands.size() > 2
                              ? builder.source(instruction.operands[2], Storage::kNarrow)
                              : builder.constant(Storage::kNarrow, line_length);
  return emit_move(builder, kWarpWide<move_wmma_matrix>, form,
                   plan_wmma_load(fragment, is_row_major, line_bytes, form),
                   operand_at(instruction, loads ? 0 : 1), element, address, stride);
}

// The row and the column of an element of an 8 by 8 matrix, by its index in the register.
std::pair<int, int> row_and_column(int index, bool is_transposed) {
  return is_transposed ? std::pair(index % 8, index / 8) : std::pair(index / 8, index % 8);
}

// ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {registers}, [address], and stmatrix likewise.
InstructionInfo decode_matrix_rows(Builder& builder, const ptx::Instruction& instruction) {
  const bool loads = instruction.opcode == "ldmatrix";
  MatrixModifiers modifiers(instruction);
  const int count = modifiers.take("x4") ? 4 : modifiers.take("x2") ? 2 : 1;
  const bool is_transposed = modifiers.take("trans");
  const StateSpace space = modifiers.take_space();
  modifiers.require((count > 1 || modifiers.take("x1")) && space != StateSpace::kGlobal &&
                    modifiers.take("m8n8") && modifiers.take("b16"));
  modifiers.finish();

  const MemoryForm form = matrix_access(loads ? AccessKind::kLoad : AccessKind::kStore, space,
                                        kMatrixRowBytes, Storage::kNarrow);
  MatrixMove move;
  move.passes.push_back({.lanes = kAllLanes >> (kWarpSize - 8 * count)});
  for (int index = 0; index < 64 * count; ++index) {
    const auto [row, column] = row_and_column(index % 64, is_transposed);
    move.origins.push_back(scratch_index(form, 0, index / 64 * 8 + row, 2 * column, 2));
  }
  return emit_move(builder, kWarpWide<move_matrix_rows>, form, move,
                   operand_at(instruction, loads ? 0 : 1), tensor::Element::kF16,
                   builder.address(operand_at(instruction, loads ? 1 : 0), space), std::nullopt);
}

// movmatrix.sync.aligned.m8n8.trans.b16 d, a
InstructionInfo decode_movmatrix(Builder& builder, const ptx::Instruction& instruction) {
  MatrixModifiers modifiers(instruction);
  modifiers.require(modifiers.take("m8n8") && modifiers.take("trans") && modifiers.take("b16"));
  modifiers.finish();
  auto move = std::make_shared<MatrixMove>();
  for (int index = 0; index < 64; ++index) {
    const auto [row, column] = row_and_column(index, /*is_transposed=*/true);
    move->origins.push_back(8 * row + column);
  }
  const Register from = builder.source(operand_at(instruction, 1), Storage::kNarrow);
  const Register to = builder.destination(operand_at(instruction, 0), Storage::kNarrow);
  builder.terminate(kWarpWide<rearrange_matrix>, {to}, {from}).plan = std::move(move);
  return warp_wide_info(Unit::kShuffle);
}

}  // namespace

InstructionFamily matrix_move_instructions() {
  return {
      {"wmma.load", decode_wmma_move},  {"wmma.store", decode_wmma_move},
      {"ldmatrix", decode_matrix_rows}, {"stmatrix", decode_matrix_rows},
      {"movmatrix", decode_movmatrix},
  };
}

}  // namespace warpbook::sim::engine
