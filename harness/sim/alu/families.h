// Each family of arithmetic instructions hands over its own list, and alu.cpp joins the lists.
#pragma once

#include "sim/alu/form.h"

namespace warpbook::sim::alu {

struct Definition {
  std::string_view opcode;
  Operation (*select)(Form& form);  // Reads the types and modifiers, and picks a function.
  Traits traits = {};
  // For an opcode that several families share, such as "add": whether this form is the family's.
  bool (*applies)(const Form& form) = nullptr;
};

using Family = std::vector<Definition>;

Family move_family();
Family comparison_family();
Family conversion_family();
Family logic_family();
Family bit_field_family();
Family half_family();
Family float_family();
Family carry_family();
Family video_family();
Family integer_family();

}  // namespace warpbook::sim::alu
