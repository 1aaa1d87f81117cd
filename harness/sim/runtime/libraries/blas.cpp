#include "sim/runtime/libraries/blas.h"

#include <cmath>

#include "sim/libraries/product.h"

namespace warpbook::sim::runtime {
namespace {

double value_of(const Scalar& scalar, Operands& operands) {
  if (const double* const given = std::get_if<double>(&scalar)) return *given;
  const libraries::Array stored = operands.read(std::get<Operand>(scalar));
  return stored.layout.type.load(stored.pointer);
}

void compute(const Product& product, Operands& operands, std::byte* on_host) {
  const double alpha = product.a.layout.elements() > 0 ? value_of(product.alpha, operands) : 0;
  const double beta = value_of(product.beta, operands);
  double number = 1;
  const libraries::Array in_double{{libraries::kNumberType<double>},
                                   reinterpret_cast<std::byte*>(&number)};
  libraries::Array a, b = in_double;
  if (alpha != 0) a = operands.read(product.a);
  if (alpha != 0 && product.b) {
    b = operands.read(*product.b);
    if (product.c.layout.elements() > 1) {  // One result is stored only after all the reading.
      for (const Operand& input : {product.a, *product.b}) operands.require_apart(product.c, input);
    }
  }
  if (beta != 0) operands.read(product.c);
  const libraries::Array c =
      on_host != nullptr ? libraries::Array{product.c.layout, on_host} : operands.write(product.c);
  // A sum of squares may not fit the type of its root.
  libraries::multiply(alpha, a, b, beta, product.takes_root ? in_double : c);
  if (product.takes_root) c.layout.type.store(c.pointer, std::sqrt(number));
}

libraries::Effort effort_of(const Product& product) {
  const libraries::Layout& c = product.c.layout;
  const bool reads_c =
      !std::holds_alternative<double>(product.beta) || std::get<double>(product.beta) != 0;
  const bool reads_b = product.b && !product.takes_root;
  return {.arithmetic = product.arithmetic,
          .multiply_adds = c.elements() * static_cast<double>(product.a.layout.axes[1].count),
          .bytes_read = product.a.layout.bytes() + (reads_b ? product.b->layout.bytes() : 0) +
                        (reads_c ? c.bytes() : 0),
          .bytes_written = c.bytes()};
}

}  // namespace

void submit_product(ApiCall& call, Libraries& libraries, Handle stream, const Product& product,
                    std::byte* on_host) {
  if (product.c.layout.elements() == 0) return;
  libraries.submit(call, stream, effort_of(product),
                   [product, on_host](Operands& operands) { compute(product, operands, on_host); });
}

}  // namespace warpbook::sim::runtime
