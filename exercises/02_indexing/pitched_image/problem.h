// The inputs that your function gets, and the result that it must give.
#pragma once

#include "warpbook/artwork.h"
#include "warpbook/check.h"

inline void mirror_image(warpbook::Trial& trial) {
  const int width = trial.size().x, height = trial.size().y;
  // In pixels: one as cudaMallocPitch would choose it, and one as if cut from a wider image.
  std::size_t in_pitch = (width + std::size_t{127}) / 128 * 128;
  std::size_t out_pitch = width + std::size_t{7};
  if (width % 2 == 1) std::swap(in_pitch, out_pitch);
  const auto noise = [&](std::size_t pitch) {
    const std::vector<int> values = trial.random().integers(pitch * height, 0, 0xffffff);
    return std::vector<unsigned>(values.begin(), values.end());
  };
  const std::vector<unsigned> picture = warpbook::landscape(trial.random(), trial.size());
  std::vector<unsigned> padded = noise(in_pitch);
  for (std::size_t i = 0; i < picture.size(); ++i)
    padded[i / width * in_pitch + i % width] = picture[i];

  trial.input("in", std::move(padded));
  const auto& before = trial.input("out", noise(out_pitch));
  trial.number("width", width);
  trial.number("height", height);
  trial.number("in_pitch", static_cast<double>(in_pitch * sizeof(unsigned)));
  trial.number("out_pitch", static_cast<double>(out_pitch * sizeof(unsigned)));
  trial.kernels_touch_at_least(picture.size() * sizeof(unsigned));
  trial.layout("out", {width, height, warpbook::packed_rgb(), static_cast<int>(out_pitch)});
  trial.run();
  trial.expect_equal("out", before.size(), [&](std::size_t i) {
    const int x = static_cast<int>(i % out_pitch);
    return x < width ? picture[i / out_pitch * width + (width - 1 - x)] : before[i];
  });
}
