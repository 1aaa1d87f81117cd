// Wraps the C library's free, which delete calls too, to learn when a graph's host memory dies.
// It is compiled alone: a sanitizer's free must be able to replace it for our own calls as well.
#include <malloc.h>

#include "sim/runtime/host/hooks.h"

extern "C" {

void __libc_free(void* pointer);  // NOLINT(bugprone-reserved-identifier): the C library's name.

void free(void* pointer) noexcept {
  using namespace warpbook::sim::runtime;
  const ByteRange watched = host_watch.in_graphs.get();
  if (watched.end != 0 && pointer != nullptr && !inside_runtime) {
    const auto begin = reinterpret_cast<std::uint64_t>(pointer);
    const ByteRange block{begin, begin + malloc_usable_size(pointer)};
    if (watched.overlaps(block)) note_freed_block(block);
  }
  __libc_free(pointer);
}
}
