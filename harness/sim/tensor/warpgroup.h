// wgmma: a product by four warps, each of which computes 16 rows, and the groups that it is
// awaited in. The engine multiplies at once, and only the checks know that a GPU might not have.
#pragma once

#include "sim/tensor/operands.h"
#include "sim/tensor/warp_wide.h"

namespace warpbook::sim::engine {

inline constexpr int kWarpsPerWarpgroup = 4;

struct WarpgroupProduct {
  struct Factor {
    bool is_negated = false;
    bool is_transposed = false;
  };

  MatrixProduct matrices;  // B has no fragment, and A none unless it is in registers.
  Factor a{};
  Factor b{};
};

// Sources: whether to add C; B's descriptor; A's descriptor or fragment; and C, which is D.
void issue_product(Warp& warp, const Op& op);
void fence_products(Warp& warp, const Op& op);
void commit_products(Warp& warp, const Op& op);
// The Op's mode is the number of groups that may stay in flight.
extern const WaitForm kWaitForProducts;

}  // namespace warpbook::sim::engine
