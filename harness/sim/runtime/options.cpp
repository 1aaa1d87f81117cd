#include "sim/runtime/options.h"

#include <cstdio>
#include <cstdlib>

namespace warpbook::sim::runtime {
namespace {

void check_ranges(const Options& options) {
  if (options.limit_scale <= 0 || options.limit_scale > 1e6) {
    throw records::BadRecord("\"limit_scale\": it must be above 0, and at most 1000000");
  }
  if (options.devices < 1 || options.devices > kMaxDevices) {
    throw records::BadRecord("\"devices\": it must be from 1 to " + std::to_string(kMaxDevices));
  }
  if (options.fail && (options.fail->call.empty() || options.fail->error == 0)) {
    throw records::BadRecord("\"fail\": it needs a call and an error");
  }
}

}  // namespace

Options read_options(const char* text, Options base) try {
  if (text == nullptr || *text == '\0') return base;
  Options options = records::decoded(records::parse(text), std::move(base));
  check_ranges(options);
  return options;
} catch (const records::BadRecord& error) {
  std::fprintf(stderr, "warpbook: bad simulator options: %s\n", error.what());
  std::_Exit(2);
}

}  // namespace warpbook::sim::runtime
