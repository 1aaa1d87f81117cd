#include "sim/alu/form.h"

#include <algorithm>

namespace warpbook::sim::alu {
namespace {

struct TypeInfo {
  std::string_view name;
  u32 width;
};

// In the order of Type.
constexpr TypeInfo kTypes[] = {
    {"pred", 1},    {"b8", 8},     {"b16", 16},   {"b32", 32}, {"b64", 64},    {"u8", 8},
    {"u16", 16},    {"u32", 32},   {"u64", 64},   {"s8", 8},   {"s16", 16},    {"s32", 32},
    {"s64", 64},    {"u16x2", 32}, {"s16x2", 32}, {"f16", 16}, {"f16x2", 32},  {"bf16", 16},
    {"bf16x2", 32}, {"tf32", 32},  {"f32", 32},   {"f64", 64}, {"e4m3x2", 16}, {"e5m2x2", 16}};

Storage storage_of(Type type) {
  if (type == Type::kPred) return Storage::kPredicate;
  return width_of(type) == 64 ? Storage::kWide : Storage::kNarrow;
}

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  for (std::size_t i = 0; i < std::size(kTypes); ++i) {
    if (kTypes[i].name == name) return static_cast<Type>(i);
  }
  return std::nullopt;
}

u32 width_of(Type type) { return kTypes[static_cast<int>(type)].width; }

Form::Form(const ptx::Instruction& instruction) : instruction_(instruction) {
  for (const std::string& modifier : instruction.modifiers) {
    if (const auto type = type_named(modifier)) {
      types_.push_back(*type);
    } else {
      modifiers_.emplace_back(modifier);
    }
  }
}

std::optional<Type> Form::next_type() const {
  return types_.empty() ? std::nullopt : std::optional(types_.front());
}

Type Form::take_type(TypeSet allowed) {
  if (types_.empty() || !allowed.has(types_.front())) refuse();
  const Type type = types_.front();
  types_.erase(types_.begin());
  return type;
}

bool Form::take(std::string_view modifier) { return std::erase(modifiers_, modifier) != 0; }

std::optional<u8> Form::take_any(std::initializer_list<std::string_view> choices) {
  u8 index = 0;
  for (const std::string_view choice : choices) {
    if (take(choice)) return index;
    ++index;
  }
  return std::nullopt;
}

u8 Form::take_one(std::initializer_list<std::string_view> choices) {
  const auto index = take_any(choices);
  if (!index) refuse();
  return *index;
}

Operation Form::finish(WarpFunction function, const std::vector<Type>& types, Cost cost,
                       u32 mode) const {
  using Kind = ptx::Operand::Kind;
  if (!modifiers_.empty() || !types_.empty()) refuse();
  Operation operation{function, mode, {}, 1, cost, traits};
  const auto add = [&](const ptx::Operand& operand) {
    const bool is_scalar = operand.items.empty() && operand.kind < Kind::kAddress;
    if (!is_scalar || operation.slots.size() == types.size()) refuse();
    const Type type = types[operation.slots.size()];
    operation.slots.push_back(
        {&operand, storage_of(type), std::string(kTypes[static_cast<int>(type)].name)});
  };
  for (const ptx::Operand& operand : instruction_.operands) {
    if (operand.kind == Kind::kVector || operand.kind == Kind::kPair) {
      std::for_each(operand.items.begin(), operand.items.end(), add);
    } else {
      add(operand);
    }
  }
  if (operation.slots.size() != types.size()) refuse();
  return operation;
}

Operation Form::finish(WarpFunction function, Type type, int sources, Cost cost, u32 mode) const {
  return finish(function, std::vector<Type>(sources + 1, type), cost, mode);
}

void Form::refuse() const { throw ptx::UnknownForm(instruction_); }

}  // namespace warpbook::sim::alu
