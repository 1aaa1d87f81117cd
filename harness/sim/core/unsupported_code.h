// A limit of ours that a particular line of device code meets.
#pragma once

#include "protocol/faults.h"
#include "sim/core/types.h"

namespace warpbook::sim {

struct UnsupportedCode : Unsupported {
  UnsupportedCode(const std::string& what, const DeviceSite* where)
      : Unsupported(what), site(where != nullptr ? *where : DeviceSite{}) {}

  DeviceSite site;
};

}  // namespace warpbook::sim
