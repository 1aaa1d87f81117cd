// The runner's half of one call. protocol/messages.h shows the messages.
#pragma once

#include "protocol/channel.h"
#include "protocol/messages.h"
#include "warpbook/driver.h"

namespace warpbook {

using Driver = void (*)(Call&);

// Runs `driver` on the judge's `request`, and sends back outputs and records.
void serve_call(const Channel& channel, const records::CallRequest& request, Driver driver);

}  // namespace warpbook
