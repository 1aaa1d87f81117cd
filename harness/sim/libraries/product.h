// The one operation to which all the stand-ins for cuBLAS come down.
#pragma once

#include "sim/libraries/array.h"

namespace warpbook::sim::libraries {

// c = alpha * a * b + beta * c, for each matrix of the batch. As in BLAS, `a` and `b` are not read
// if alpha is 0, nor `c` if beta is.
void multiply(double alpha, const Array& a, const Array& b, double beta, const Array& c);

}  // namespace warpbook::sim::libraries
