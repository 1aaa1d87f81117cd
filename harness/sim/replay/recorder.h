// Records what every warp of a launch does, so that a page can play it back.
#pragma once

#include <memory>

#include "protocol/record.h"
#include "sim/core/observer.h"

namespace warpbook::sim {

class Recorder : public Observer {
 public:
  // Call it before each launch that is observed. `memory` shows which parameters are buffers.
  virtual void set_parameters(std::span<const std::byte> parameters, DeviceMemory& memory) = 0;
  // A records::Recording of all those launches.
  virtual records::Json recording() const = 0;
};

// Each word that a lane moves takes one from `allowance`, and each event a few more.
std::unique_ptr<Recorder> make_recorder(std::uint64_t allowance);

}  // namespace warpbook::sim
