// printf's formats, for arguments that live in the simulated device's memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpbook::sim::engine {

class FormatArguments {
 public:
  virtual ~FormatArguments() = default;
  virtual std::uint64_t next(int bytes) = 0;
  virtual std::string string_at(std::uint64_t address, std::size_t max_length) = 0;
};

// Stops soon after the text has reached `max_length`.
std::string format(std::string_view pattern, FormatArguments& arguments, std::size_t max_length);

}  // namespace warpbook::sim::engine
