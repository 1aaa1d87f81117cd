// Recognises an answer that leaves its work to a library.
#pragma once

#include <optional>

#include "protocol/report.h"

namespace warpbook {

// `least_bytes` is what kernels must read or write to have done the problem's work.
// Block and warp primitives run inside the answer's own kernels, and so are never found. Nor is a
// device-wide call on the side, to fill a buffer or to finish a few partial results.
std::optional<records::Finding> find_library_work(const records::Report& report,
                                                  std::size_t least_bytes);

}  // namespace warpbook
