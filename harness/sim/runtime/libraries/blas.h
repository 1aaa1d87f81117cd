// The routines of BLAS, each as a case of c = alpha * a * b + beta * c.
#pragma once

#include <variant>

#include "sim/runtime/libraries/libraries.h"

namespace warpbook::sim::runtime {

// A value that the host gave, or one that is read from the device when the work runs.
using Scalar = std::variant<double, Operand>;

struct Product {
  Scalar alpha;
  Operand a;
  std::optional<Operand> b;  // Nothing stands for the number 1.
  Scalar beta;
  Operand c;
  libraries::Arithmetic arithmetic = libraries::Arithmetic::kFloat;
  bool takes_root = false;  // Of the one result, for a norm.
};

// With `on_host`, the one result goes there, and `product.c` gives only its type.
void submit_product(ApiCall& call, Libraries& libraries, Handle stream, const Product& product,
                    std::byte* on_host = nullptr);

}  // namespace warpbook::sim::runtime
