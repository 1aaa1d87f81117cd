// Follows one thread through a launch: its lines, its memory accesses and its barriers.
#pragma once

#include <memory>

#include "sim/core/observer.h"

namespace warpbook::records {
struct TraceStep;
}

namespace warpbook::sim {

class Tracer : public Observer {
 public:
  // Empty if the launch has no such thread.
  virtual const std::vector<records::TraceStep>& steps() const = 0;
};

std::unique_ptr<Tracer> make_tracer(Dim3 block, Dim3 thread);

}  // namespace warpbook::sim
