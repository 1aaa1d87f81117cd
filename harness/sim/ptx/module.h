// PTX as written, with no meaning attached. decode/ gives it one.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "protocol/faults.h"
#include "sim/core/types.h"

namespace warpbook::sim::ptx {

enum class Space { kReg, kParam, kLocal, kShared, kGlobal, kConst };

struct Operand {
  enum class Kind {
    kName,     // A register, special register ("%tid.x"), variable, function, label, or "_".
    kInteger,  // In `bits`, as two's complement.
    kFloat32,  // In `bits`.
    kFloat64,  // In `bits`.
    kAddress,  // [name + offset]; no name for an absolute one. [tex, {x, y}] has {x, y} in `items`.
    kVector,   // {items...}
    kList,     // (items...), in calls.
    kPair,     // items[0]|items[1]
  };
  Kind kind = Kind::kName;
  std::string name;
  std::uint64_t bits = 0;
  std::int64_t offset = 0;  // Also for "name+4" outside brackets.
  bool negated = false;     // !%p
  std::vector<Operand> items;
};

struct Instruction {
  std::string opcode;                  // "ld"
  std::vector<std::string> modifiers;  // {"global", "v4", "f32"}
  std::vector<Operand> operands;
  std::optional<Operand> guard;  // @%p or @!%p
  int site = -1;                 // Index into Module::sites, or -1.

  bool has(std::string_view modifier) const;
  std::string spelling() const;  // "ld.global.v4.f32"
};

// The address of a variable or function inside an initialiser.
struct Relocation {
  std::uint64_t at = 0;  // Byte offset in the initialiser.
  std::string symbol;
  std::int64_t addend = 0;
  bool generic = false;
  int byte = -1;  // Which one byte of the address to store, or -1 for all eight.
};

struct Variable {
  std::string name;
  Space space = Space::kReg;
  std::string type;        // "b32", "pred", ...
  std::uint64_t size = 0;  // Of the whole variable in bytes; 0 for "extern x[]" and predicates.
  std::uint32_t alignment = 1;
  std::uint32_t count = 0;  // N for ".reg %r<N>", which declares %r0 to %r(N-1); else 0.
  bool is_extern = false;
  bool is_managed = false;
  std::vector<std::uint8_t> initial;  // May be shorter than `size`; the rest is zero.
  std::vector<Relocation> relocations;
};

// Names declared in nested { } scopes are renamed, so that each is unique in its function.
struct Function {
  std::string name;
  bool is_kernel = false;
  bool has_body = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::vector<Variable> variables;
  std::vector<Instruction> body;
  std::map<std::string, std::size_t> labels;  // Index into `body`; may equal its size.
  std::map<std::string, std::vector<std::string>> branch_tables;
  std::uint64_t max_threads = 0;         // From __launch_bounds__, or 0.
  std::optional<Dim3> required_cluster;  // From __cluster_dims__.
};

struct Module {
  int target = 0;  // 75 for sm_75.
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::vector<DeviceSite> sites;
};

// The text comes from nvcc, so what cannot be read is our limit and never the answer's mistake.
class ParseError : public Unsupported {
 public:
  using Unsupported::Unsupported;
};

// An opcode, or a combination of types and modifiers, that the simulator does not know.
class UnknownForm : public Unsupported {
 public:
  explicit UnknownForm(const Instruction& instruction)
      : Unsupported("the PTX instruction " + instruction.spelling()) {}
};

Module parse(std::string_view text);

}  // namespace warpbook::sim::ptx
