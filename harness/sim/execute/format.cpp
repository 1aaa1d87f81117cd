#include "sim/execute/format.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <optional>

namespace warpbook::sim::engine {
namespace {

constexpr std::size_t kLongest = 1 << 30;  // snprintf counts in ints.

class Formatter {
 public:
  Formatter(std::string_view pattern, FormatArguments& arguments, std::size_t max_length)
      : rest_(pattern),
        arguments_(arguments),
        limit_(static_cast<std::int64_t>(std::min(max_length, kLongest)) + 1) {}

  std::string run() {
    while (!rest_.empty() && std::ssize(text_) < limit_) {
      const std::size_t plain = std::min(rest_.find('%'), rest_.size());
      text_ += rest_.substr(0, plain);
      rest_.remove_prefix(plain);
      if (!rest_.empty()) convert();
    }
    return std::move(text_);
  }

 private:
  std::string_view take(std::string_view characters, std::size_t at_most = std::string_view::npos) {
    const std::string_view taken =
        rest_.substr(0, std::min(rest_.find_first_not_of(characters), at_most));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  int take_number() {
    std::int64_t number = 0;
    if (!take("*", 1).empty()) {
      number = static_cast<std::int32_t>(arguments_.next(4));
      return static_cast<int>(std::clamp(number, -limit_, limit_));
    }
    for (const char digit : take("0123456789"))
      number = std::min(number * 10 + digit - '0', limit_);
    return static_cast<int>(number);
  }

  template <typename Value>
  void append(const std::string& specification, int width, int precision, Value value) {
    const int length = std::snprintf(nullptr, 0, specification.c_str(), width, precision, value);
    if (length <= 0) return;
    const std::size_t start = text_.size();
    text_.resize(start + length);
    std::snprintf(&text_[start], length + 1, specification.c_str(), width, precision, value);
  }

  void convert() {
    const std::string_view whole = rest_;
    take("%", 1);
    const std::string start = '%' + std::string(take("-+ #0")) + "*.*";
    const int width = take_number();
    const int precision = take(".", 1).empty() ? -1 : take_number();
    const std::string size(take("hlzjtL", 2));
    const std::string type(take("diuoxXcfFeEgGaAsp%", 1));
    if (type.empty()) {
      text_ += whole.substr(0, whole.size() - rest_.size());  // A GPU prints these as they are.
    } else if (type == "%") {
      text_ += '%';
    } else if (type == "s") {
      const std::uint64_t address = arguments_.next(8);
      const std::string string =
          address == 0 ? "(null)"
                       : arguments_.string_at(address, precision < 0 ? limit_ : precision);
      append(start + type, width, precision, string.c_str());
    } else if (type == "p") {
      append(start + type, width, precision, std::bit_cast<void*>(arguments_.next(8)));
    } else if (type.find_first_of("fFeEgGaA") == 0) {
      append(start + type, width, precision, std::bit_cast<double>(arguments_.next(8)));
    } else if (type == "c") {
      append(start + type, width, precision, static_cast<int>(arguments_.next(4)));
    } else if (size.empty() || size == "h" || size == "hh") {
      append(start + size + type, width, precision, static_cast<int>(arguments_.next(4)));
    } else {
      append(start + "ll" + type, width, precision, static_cast<long long>(arguments_.next(8)));
    }
  }

  std::string_view rest_;
  FormatArguments& arguments_;
  std::int64_t limit_;
  std::string text_;
};

}  // namespace

std::string format(std::string_view pattern, FormatArguments& arguments, std::size_t max_length) {
  return Formatter(pattern, arguments, max_length).run();
}

}  // namespace warpbook::sim::engine
