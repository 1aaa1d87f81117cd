// The tensor cores' products: wmma.mma, mma, and wgmma with the instructions around it.
#include <algorithm>

#include "sim/tensor/syntax.h"
#include "sim/tensor/warpgroup.h"

namespace warpbook::sim::engine {
namespace {

using tensor::Element;
using tensor::Role;

// The longest lines that one instruction multiplies, unless they are of doubles.
constexpr int kFactorLineBytes = 32;

bool types_go_together(const tensor::Product& product) {
  const auto sums_are = [&](Element one, Element other) {
    return (product.c == one || product.c == other) && (product.d == one || product.d == other);
  };
  if (tensor::size_of(product.a) == 1) {
    return tensor::size_of(product.b) == 1 && sums_are(Element::kS32, Element::kS32);
  }
  if (product.a != product.b || product.saturates) return false;
  if (product.a == Element::kF64) return sums_are(Element::kF64, Element::kF64);
  if (product.a == Element::kF16) return sums_are(Element::kF16, Element::kF32);
  return (product.a == Element::kBf16 || product.a == Element::kTf32) &&
         sums_are(Element::kF32, Element::kF32);
}

InstructionInfo describe_product(const tensor::Product& product, double issues) {
  const auto [m, n, k] = product.shape;
  InstructionInfo info = warp_wide_info({Unit::kTensor, issues});
  info.product = ProductForm{m * n * k, tensor::size_of(product.a)};
  return info;
}

InstructionInfo emit_product(Builder& builder, const ptx::Instruction& instruction,
                             const tensor::Product& product,
                             tensor::Fragment (*fragment)(Role, tensor::Shape, Element)) {
  const auto plan = std::make_shared<MatrixProduct>(
      MatrixProduct{product, fragment(Role::kA, product.shape, product.a),
                    fragment(Role::kB, product.shape, product.b),
                    fragment(Role::kAccumulator, product.shape, product.c),
                    fragment(Role::kAccumulator, product.shape, product.d)});
  std::vector<Register> sources;
  std::size_t next = 1;
  for (const tensor::Fragment* each : {&plan->a, &plan->b, &plan->c}) {
    std::ranges::copy(
        matrix_sources(builder, operand_at(instruction, next++), each->registers(), each->element),
        std::back_inserter(sources));
  }
  const std::vector<Register> results =
      matrix_destinations(builder, operand_at(instruction, 0), plan->d.registers(), product.d);
  builder.terminate(kWarpWide<multiply_fragments>, results, sources).plan = plan;
  // A machine instruction makes 16 by 8 sums.
  const auto [m, n, k] = product.shape;
  const int issues = std::max(1, m * n / (16 * 8)) * (k / product.depth);
  return describe_product(product, issues);
}

// wmma.mma.sync.aligned.row.col.m16n16k16.f32.bf16.bf16.f32 d, a, b, c; f16 factors go unnamed.
InstructionInfo decode_wmma_product(Builder& builder, const ptx::Instruction& instruction) {
  MatrixModifiers modifiers(instruction);
  modifiers.take("mma");
  // A fragment is the same whichever way its matrix lay in memory.
  modifiers.take_is_row_major();
  modifiers.take_is_row_major();
  tensor::Product product{modifiers.take_shape(), Element::kF16, Element::kF16, {}, {}, 0};
  product.d = modifiers.take_element();
  product.c = modifiers.take_element();
  if (product.c != Element::kF16 && product.c != Element::kF32) {
    product.a = product.c;
    product.b = modifiers.take_element();
    product.c = modifiers.take_element();
  }
  product.depth = product.a == Element::kTf32 ? 4 : product.shape.k;
  product.saturates = modifiers.take("satfinite");
  if (product.a == Element::kF64) modifiers.take("rn");
  modifiers.require(types_go_together(product) &&
                    is_wmma_fragment(Role::kA, product.shape, product.a));
  modifiers.finish();
  return emit_product(builder, instruction, product, tensor::wmma_fragment);
}

bool is_mma_shape(tensor::Shape shape, Element factor) {
  const int line_bytes = shape.k * tensor::size_of(factor);
  if (shape.n != 8) return false;
  if (factor == Element::kF64) {
    return shape.m == 8 ? shape.k == 4
                        : shape.m == 16 && (shape.k == 4 || shape.k == 8 || shape.k == 16);
  }
  if (shape.m == 8) return tensor::size_of(factor) == 1 && shape.k == 16;
  return shape.m == 16 && (line_bytes == kFactorLineBytes || 2 * line_bytes == kFactorLineBytes);
}

// mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 d, a, b, c
InstructionInfo decode_mma(Builder& builder, const ptx::Instruction& instruction) {
  MatrixModifiers modifiers(instruction);
  modifiers.require(modifiers.take_is_row_major() && !modifiers.take_is_row_major());
  tensor::Product product{modifiers.take_shape(), {}, {}, {}, {}, 0};
  for (Element* type : {&product.d, &product.a, &product.b, &product.c}) {
    *type = modifiers.take_element();
  }
  product.depth = product.shape.k;
  product.saturates = modifiers.take("satfinite");
  if (product.a == Element::kF64) modifiers.take("rn");
  modifiers.require(types_go_together(product) && product.c == product.d &&
                    is_mma_shape(product.shape, product.a));
  modifiers.finish();
  return emit_product(builder, instruction, product, tensor::mma_fragment);
}

std::int64_t literal_at(const ptx::Instruction& instruction, std::size_t index) {
  const ptx::Operand& operand = operand_at(instruction, index);
  if (operand.kind != ptx::Operand::Kind::kInteger) throw Unsupported("a register for a literal");
  return static_cast<std::int64_t>(operand.bits);
}

// The product of one warp, which is a quarter of the rows.
tensor::Product read_warpgroup_product(const ptx::Instruction& instruction) {
  MatrixModifiers modifiers(instruction);
  modifiers.take("mma_async");
  const auto [m, n, k] = modifiers.take_shape();
  tensor::Product product{{m / kWarpsPerWarpgroup, n, k}, {}, {}, {}, {}, k};
  for (Element* type : {&product.d, &product.a, &product.b}) *type = modifiers.take_element();
  product.c = product.d;
  product.saturates = modifiers.take("satfinite");
  modifiers.require(types_go_together(product) && product.a != Element::kF64 && m == 64 && n > 0 &&
                    n <= 256 && n % 8 == 0 && k * tensor::size_of(product.a) == kFactorLineBytes);
  modifiers.finish();
  return product;
}

// wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 d, a, b, adds, scale a, scale b, transposes...
InstructionInfo decode_warpgroup_product(Builder& builder, const ptx::Instruction& instruction) {
  const tensor::Product product = read_warpgroup_product(instruction);
  const tensor::Fragment sums = tensor::wgmma_accumulator(product.shape.n, product.d);
  WarpgroupProduct plan{.matrices = {product, {}, {}, sums, sums}};
  const ptx::Operand& a = operand_at(instruction, 1);
  const bool a_is_shared = a.kind != ptx::Operand::Kind::kVector;
  std::size_t next = 4;
  if (product.d != Element::kS32) {
    plan.a.is_negated = literal_at(instruction, next++) < 0;
    plan.b.is_negated = literal_at(instruction, next++) < 0;
  }
  if (tensor::size_of(product.a) == 2) {
    plan.a.is_transposed = a_is_shared && literal_at(instruction, next++) != 0;
    plan.b.is_transposed = literal_at(instruction, next++) != 0;
  }

  std::vector sources{builder.source(operand_at(instruction, 3), Storage::kPredicate),
                      builder.source(operand_at(instruction, 2), Storage::kWide)};
  if (a_is_shared) {
    sources.push_back(builder.source(a, Storage::kWide));
  } else {
    plan.matrices.a = tensor::mma_fragment(Role::kA, product.shape, product.a);
    std::ranges::copy(matrix_sources(builder, a, plan.matrices.a.registers(), product.a),
                      std::back_inserter(sources));
  }
  const ptx::Operand& d = operand_at(instruction, 0);
  std::ranges::copy(matrix_sources(builder, d, sums.registers(), product.d),
                    std::back_inserter(sources));
  builder
      .terminate(kWarpWide<issue_product>,
                 matrix_destinations(builder, d, sums.registers(), product.d), sources)
      .plan = std::make_shared<WarpgroupProduct>(std::move(plan));

  InstructionInfo info = describe_product(product, 1);
  // The four warps read B together.
  const int lines = product.shape.n / kWarpsPerWarpgroup + (a_is_shared ? product.shape.m : 0);
  info.product->shared_bytes = lines * kFactorLineBytes;
  info.async = AsyncForm{AsyncForm::Action::kIssue, AsyncQueue::kMatrix};
  return info;
}

// wgmma.fence, wgmma.commit_group and wgmma.wait_group N
InstructionInfo decode_warpgroup_order(Builder& builder, const ptx::Instruction& instruction) {
  using enum AsyncForm::Action;
  MatrixModifiers modifiers(instruction);
  InstructionInfo info = warp_wide_info(Unit::kScheduler);
  if (modifiers.take("fence")) {
    builder.terminate(kWarpWide<fence_products>, {}, {});
  } else if (modifiers.take("commit_group")) {
    builder.terminate(kWarpWide<commit_products>, {}, {});
    info.async = AsyncForm{kCommit, AsyncQueue::kMatrix};
  } else {
    modifiers.require(modifiers.take("wait_group"));
    const auto pending = static_cast<std::uint32_t>(literal_at(instruction, 0));
    builder.terminate(kWaitForProducts, {}, {}).operands.mode = pending;
    info.async = AsyncForm{kWait, AsyncQueue::kMatrix, pending};
  }
  modifiers.finish();
  return info;
}

// The simulator's warps have all the registers that they need.
void keep_registers(Warp& /*warp*/, const Op& /*op*/) {}

// setmaxnreg.inc.sync.aligned.u32 N
InstructionInfo decode_register_count(Builder& builder, const ptx::Instruction& instruction) {
  MatrixModifiers modifiers(instruction);
  modifiers.require((modifiers.take("inc") || modifiers.take("dec")) && modifiers.take("u32"));
  modifiers.finish();
  builder.terminate(kWarpWide<keep_registers>, {}, {});
  return warp_wide_info(Unit::kScheduler);
}

}  // namespace

InstructionFamily matrix_product_instructions() {
  return {
      {"wmma.mma", decode_wmma_product},
      {"mma", decode_mma},
      {"wgmma.mma_async", decode_warpgroup_product},
      {"wgmma", decode_warpgroup_order},
      {"setmaxnreg", decode_register_count},
  };
}

}  // namespace warpbook::sim::engine
