// Follows one thread through a launch: its lines, its memory accesses and its barriers.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "sim/core/observer.h"

namespace warpbook::sim {

class Tracer : public Observer {
 public:
  // An array of steps; docs/engine.md has their fields. Empty if the launch has no such thread.
  virtual nlohmann::json steps() const = 0;
};

std::unique_ptr<Tracer> make_tracer(Dim3 block, Dim3 thread);

}  // namespace warpbook::sim
