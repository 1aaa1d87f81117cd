#include "judge/picture.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "judge/events.h"
#include "judge/options.h"

namespace warpbook {
namespace {

constexpr Colour kNotANumber{255, 0, 255};
constexpr Colour kWrong{255, 40, 40};

std::uint8_t channel(double fraction) {
  return static_cast<std::uint8_t>(std::lround(255 * std::clamp(fraction, 0.0, 1.0)));
}

Colour dimmed(Colour colour) {
  const auto grey = static_cast<std::uint8_t>((colour.red + colour.green + colour.blue) / 9);
  return {grey, grey, grey};
}

void save(const std::string& name, const std::string& role, const Layout& layout,
          const std::vector<Colour>& pixels) {
  std::filesystem::create_directories(options().pictures);
  const std::string path = options().pictures + "/" + name + "-" + role + ".ppm";
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << layout.width << ' ' << layout.height << "\n255\n";
  file.write(reinterpret_cast<const char*>(pixels.data()),
             static_cast<std::streamsize>(pixels.size() * sizeof(Colour)));
  if (!file.flush()) throw InternalError("could not write " + path);
  emit(records::PictureEvent{role, path});
}

}  // namespace

Palette greys(double black, double white) {
  return [=](double value) {
    const std::uint8_t grey = channel((value - black) / (white - black));
    return Colour{grey, grey, grey};
  };
}

Palette heat(double coldest, double hottest) {
  return [=](double value) {
    const double thirds = 3 * (value - coldest) / (hottest - coldest);
    return Colour{channel(thirds), channel(thirds - 1), channel(thirds - 2)};
  };
}

Palette packed_rgb() {
  return [](double value) {
    const auto bits = static_cast<std::int64_t>(value);
    return Colour{static_cast<std::uint8_t>(bits >> 16), static_cast<std::uint8_t>(bits >> 8),
                  static_cast<std::uint8_t>(bits)};
  };
}

void save_pictures(const std::string& name, const Layout& layout,
                   const std::function<double(std::size_t)>& got,
                   const std::function<Near(std::size_t)>& expected) {
  if (options().pictures.empty() || !layout.palette) return;
  const auto paint = [&](double value) {
    return std::isfinite(value) ? layout.palette(value) : kNotANumber;
  };
  std::vector<Colour> result, reference, difference;
  bool any_wrong = false;
  for (std::size_t row = 0; row < static_cast<std::size_t>(layout.height); ++row) {
    for (int column = 0; column < layout.width; ++column) {
      const std::size_t index = row * std::max(layout.pitch, layout.width) + column;
      const Near wanted = expected(index);
      const bool wrong = !wanted.accepts(got(index));
      any_wrong = any_wrong || wrong;
      result.push_back(paint(got(index)));
      reference.push_back(paint(wanted.value));
      difference.push_back(wrong ? kWrong : dimmed(reference.back()));
    }
  }
  save(name, "result", layout, result);
  if (!any_wrong) return;
  save(name, "expected", layout, reference);
  save(name, "difference", layout, difference);
}

}  // namespace warpbook
