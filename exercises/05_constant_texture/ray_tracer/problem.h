// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/check.h"

inline constexpr unsigned kBackground = 0x101828;

struct Sphere {
  float x, y, z, radius;
  std::array<float, 3> colour;

  // The height of the surface that a pixel sees, or minus infinity if its ray misses.
  double surface(int column, int row) const {
    const double dx = column - double{x}, dy = row - double{y};
    const double bulge_squared = radius * radius - dx * dx - dy * dy;
    return bulge_squared > 0 ? z + std::sqrt(bulge_squared) : -HUGE_VAL;
  }

  unsigned shade(int column, int row) const {
    const double right = (column - double{x}) / radius, down = (row - double{y}) / radius;
    const double up = (surface(column, row) - z) / radius;
    const double lit = std::max(0.0, 0.77 * up - 0.4 * right - 0.5 * down);
    const double matt = 0.2 + 0.75 * lit, glint = 0.5 * std::pow(lit, 40);
    unsigned packed = 0;
    for (const float part : colour) {
      packed = packed << 8 | static_cast<unsigned>(255 * std::min(1.0, part * matt + glint));
    }
    return packed;
  }
};

// Centres and radii are whole numbers, so that rounding never decides whether a ray hits.
inline std::vector<Sphere> scatter_spheres(warpbook::Random& random, warpbook::Size size,
                                           int count) {
  const std::array<float, 3> paints[] = {{0.98F, 0.42F, 0.36F},
                                         {1.0F, 0.76F, 0.3F},
                                         {0.2F, 0.76F, 0.7F},
                                         {0.32F, 0.52F, 0.95F},
                                         {0.94F, 0.9F, 0.84F}};
  const auto whole = [&](int low, int high) {
    return static_cast<float>(random.integer(low, high));
  };
  const int largest = 2 + std::max(size.x, size.y) / 9;
  std::vector<Sphere> spheres(count);
  for (Sphere& sphere : spheres) {
    sphere = {whole(0, size.x - 1), whole(0, size.y - 1), whole(-2 * largest, largest),
              whole(1 + largest / 5, largest), paints[random.integer(0, 4)]};
  }
  return spheres;
}

inline bool look_alike(unsigned a, unsigned b) {
  const auto gap = [=](int shift) {
    return std::abs(int(a >> shift & 255) - int(b >> shift & 255));
  };
  return gap(24) == 0 && std::max({gap(16), gap(8), gap(0)}) <= 1;
}

// `got` itself if rounding can explain it, and otherwise the exact colour.
inline unsigned right_colour(const std::vector<Sphere>& spheres, int x, int y, unsigned got) {
  const Sphere* nearest = nullptr;
  double highest = -HUGE_VAL;
  for (const Sphere& sphere : spheres) {
    if (const double surface = sphere.surface(x, y); surface > highest) {
      highest = surface;
      nearest = &sphere;
    }
  }
  if (nearest == nullptr) return kBackground;
  for (const Sphere& sphere : spheres) {
    if (sphere.surface(x, y) > highest - 0.001 && look_alike(sphere.shade(x, y), got)) return got;
  }
  return nearest->shade(x, y);
}

inline warpbook::Problem trace_spheres(int count) {
  return [=](warpbook::Trial& trial) {
    const int width = trial.size().x, height = trial.size().y;
    const auto& spheres =
        trial.input("spheres", scatter_spheres(trial.random(), trial.size(), count));
    trial.number("count", count);
    trial.number("width", width);
    trial.number("height", height);
    trial.layout("pixels", {width, height, warpbook::packed_rgb()});
    trial.run();
    const auto got = trial.output<unsigned>("pixels");
    trial.expect_equal("pixels", trial.size().count(), [&](std::size_t i) {
      return right_colour(spheres, static_cast<int>(i % width), static_cast<int>(i / width),
                          got[i]);
    });
  };
}
