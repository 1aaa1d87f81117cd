// Discrete Fourier transforms of any size, in one to three dimensions.
#pragma once

#include "sim/libraries/array.h"

namespace warpbook::sim::libraries {

// `sign` is that of the exponent, and nothing is normalised. If one side is real, the other has
// only the first n / 2 + 1 elements of each row. The two may share their memory.
void transform(const Array& input, const Array& output, int sign);

}  // namespace warpbook::sim::libraries
