#include "judge/events.h"
#include "judge/options.h"
#include "warpbook/check.h"

namespace warpbook {

Case::Case(Problem problem, Size size, Data data)
    : problem(std::move(problem)), size(size), data(data), label(size.label()) {
  if (data != Data::kRandom) label += ", " + warpbook::label(data);
}

Case Case::with(const std::string& detail) const {
  Case detailed = *this;
  if (!detail.empty()) detailed.label += ", " + detail;
  return detailed;
}

Case Case::drawn() const {
  Case pictured = *this;
  pictured.is_drawn = true;
  return pictured;
}

Cases cases(const Problem& problem, const std::vector<Size>& sizes, const std::vector<Data>& data,
            const std::string& detail) {
  Cases all;
  for (const Size size : sizes) {
    for (const Data kind : data) all.push_back(Case(problem, size, kind).with(detail));
  }
  return all;
}

Case with_wide_floats(const Problem& problem, const std::string& input, Size size) {
  constexpr int kDoublings = 40;  // The square of such a float, and a long sum of them, is finite.
  const auto widen = [](std::vector<float>& values, Random& random) {
    values = random.wide_floats(values.size(), kDoublings);
  };
  return Case(reshaped<float>(problem, input, widen), size).with("tiny and huge values");
}

Case with_ints_between(const Problem& problem, const std::string& input, Size size, int lowest,
                       int highest) {
  const auto redraw = [=](std::vector<int>& values, Random& random) {
    values = random.integers(values.size(), lowest, highest);
  };
  return Case(reshaped<int>(problem, input, redraw), size)
      .with("values from " + std::to_string(lowest) + " to " + std::to_string(highest));
}

Cases cases_at(const std::function<Problem(int place)>& problem_at, int length,
               const std::string& detail) {
  Cases all;
  for (const int place : telling_places(length)) {
    all.push_back(Case(problem_at(place), length).with(detail + " at " + std::to_string(place)));
  }
  return all;
}

Cases cases_on(const DeviceLists& lists,
               const std::function<Problem(const std::vector<int>&)>& problem_on,
               const std::vector<Size>& sizes, const std::vector<Data>& data) {
  Cases all;
  for (const std::vector<int>& devices : lists) {
    const Cases some = cases(problem_on(devices), sizes, data, label(devices));
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

std::string label(const std::vector<int>& devices) {
  std::string text = devices.size() == 1 ? "device" : "devices";
  for (const int id : devices) text += " " + std::to_string(id);
  return text;
}

std::vector<Size> lesson_sizes(std::size_t up_to) {
  std::vector<Size> sizes = options().sizes;
  std::erase_if(sizes, [=](Size size) { return size.count() > up_to; });
  return sizes;
}

std::vector<Size> edge_sizes() {
  return {2,   3,   31,  32,  33,   63,   65,   127,  128,  129,
          255, 256, 511, 513, 1023, 1024, 1025, 2049, 4099, 65'537};
}

Size speed_size() {
  const std::optional<Size>& size = options().speed_size;
  if (!size) throw InternalError("the manifest has no [speed] size");
  return *size;
}

std::vector<Size> long_sides(Size longest, Size others) {
  constexpr std::array kSides = {&Size::x, &Size::y, &Size::z};
  std::vector<Size> sizes(others.dimensions, others);
  for (int k = 0; k < others.dimensions; ++k) sizes[k].*kSides[k] = longest.*kSides[k];
  return sizes;
}

}  // namespace warpbook
