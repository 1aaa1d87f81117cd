// The forms of copy that both a stream and a graph's node take.
#pragma once

#include "sim/runtime/api/entry.h"

namespace warpbook::sim::runtime {

Copy linear_copy(void* dst, const void* src, std::size_t count, cudaMemcpyKind kind);
Copy volume_copy(ApiCall& call, const cudaMemcpy3DParms* p);
Copy to_symbol_copy(ApiCall& call, const void* symbol, const void* src, std::size_t count,
                    std::size_t offset, cudaMemcpyKind kind);
Copy from_symbol_copy(ApiCall& call, void* dst, const void* symbol, std::size_t count,
                      std::size_t offset, cudaMemcpyKind kind);

}  // namespace warpbook::sim::runtime
