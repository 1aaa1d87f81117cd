#include "sim/ptx/module.h"

#include <algorithm>
#include <charconv>

#include "sim/ptx/body.h"
#include "sim/ptx/syntax.h"

namespace warpbook::sim::ptx {
namespace {

class ModuleParser {
 public:
  explicit ModuleParser(std::string_view text) : lexer_(text) {}

  Module parse() {
    lexer_.expect(".version");
    lexer_.take();
    while (!lexer_.at(Token::Kind::kEnd)) parse_directive();
    module_.sites = lines_.sites();
    return std::move(module_);
  }

 private:
  void parse_directive() {
    if (lexer_.accept(".target")) {
      parse_target();
    } else if (lexer_.accept(".address_size")) {
      lexer_.expect("64");
    } else if (lexer_.accept(".file")) {
      lines_.parse_file(lexer_);
    } else if (lexer_.accept(".loc")) {
      lines_.parse_location(lexer_);
    } else if (lexer_.accept(".section")) {  // Debugging data, of which .loc says all we need.
      while (!lexer_.accept("}")) lexer_.take();
    } else if (lexer_.at(".pragma") || lexer_.at(";")) {
      skip_statement(lexer_);
    } else {
      parse_definition();
    }
  }

  void parse_target() {
    do {
      const std::string name = lexer_.take_name();
      if (name.starts_with("sm_")) {
        std::from_chars(name.data() + 3, name.data() + name.size(), module_.target);
      }
    } while (lexer_.accept(","));
  }

  void parse_definition() {
    const bool is_extern = lexer_.accept(".extern");
    if (lexer_.at(".visible") || lexer_.at(".weak") || lexer_.at(".common")) lexer_.take();
    if (lexer_.at(".entry") || lexer_.at(".func")) {
      parse_function();
      return;
    }
    if (!at_declaration(lexer_)) lexer_.fail("expected a variable or a function");
    for (Variable& variable : parse_declaration(lexer_)) {
      variable.is_extern = is_extern;
      const auto [entry, added] =
          variable_index_.try_emplace(variable.name, variable_index_.size());
      if (added) module_.variables.emplace_back();
      if (added || !is_extern) module_.variables[entry->second] = std::move(variable);
    }
  }

  std::vector<Variable> parse_parameter_list() {
    std::vector<Variable> parameters;
    if (!lexer_.accept("(") || lexer_.accept(")")) return parameters;
    do {
      parameters.push_back(parse_parameter(lexer_));
    } while (lexer_.accept(","));
    lexer_.expect(")");
    return parameters;
  }

  // ".maxntid 128, 1, 1", ".noreturn" and the like.
  void parse_attribute(Function& function) {
    if (lexer_.at(".pragma")) {
      skip_statement(lexer_);
      return;
    }
    const std::string_view name = lexer_.take().text;
    if (!lexer_.at(Token::Kind::kNumber)) return;
    std::vector<std::uint32_t> sides;
    do {
      sides.push_back(lexer_.take_unsigned());
    } while (lexer_.accept(","));
    sides.resize(3, 1);
    const Dim3 size{sides[0], sides[1], sides[2]};
    if (name == ".maxntid" || name == ".reqntid") function.max_threads = size.count();
    if (name == ".reqnctapercluster") function.required_cluster = size;
  }

  void parse_function() {
    Function function;
    function.is_kernel = lexer_.take().text == ".entry";
    function.results = parse_parameter_list();
    function.name = lexer_.take_name();
    function.parameters = parse_parameter_list();
    while (lexer_.at(Token::Kind::kDirective)) parse_attribute(function);
    if (!lexer_.accept(";")) parse_body(lexer_, lines_, function);

    // A definition takes the place of its declaration.
    const auto [entry, added] = function_index_.try_emplace(function.name, function_index_.size());
    if (added) module_.functions.emplace_back();
    Function& known = module_.functions[entry->second];
    if (known.has_body && function.has_body) lexer_.fail(function.name + " is defined twice");
    if (!known.has_body) known = std::move(function);
  }

  Lexer lexer_;
  LineTable lines_;
  Module module_;
  std::map<std::string, std::size_t> variable_index_;
  std::map<std::string, std::size_t> function_index_;
};

}  // namespace

bool Instruction::has(std::string_view modifier) const {
  return std::find(modifiers.begin(), modifiers.end(), modifier) != modifiers.end();
}

std::string Instruction::spelling() const {
  std::string text = opcode;
  for (const std::string& modifier : modifiers) text.append(".").append(modifier);
  return text;
}

Module parse(std::string_view text) { return ModuleParser(text).parse(); }

}  // namespace warpbook::sim::ptx
