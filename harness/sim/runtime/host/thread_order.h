// Tells the runtime that the calling host thread synchronises through `object`.
#pragma once

namespace warpbook::sim::runtime {

void before_release(const void* object);
void after_acquire(const void* object);
void after_lock(const void* mutex);
void before_unlock(const void* mutex);

}  // namespace warpbook::sim::runtime
