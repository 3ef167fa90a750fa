// Making speckle and measuring it, for the checks and the demo.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "common/formats/matrix.h"
#include "despeckle.h"

/// Multiplies each pixel by a random factor with a mean of 1 and a standard deviation of 1/4, as in
/// the average of 16 independent scans.
inline cudalab::Matrix with_speckle(cudalab::Matrix image, unsigned seed) {
  constexpr float kScans = 16;
  constexpr float kLargestFactor = 3;  // It keeps the pixels within the contract's range.
  std::mt19937 random(seed);
  std::gamma_distribution<float> factor(kScans, 1 / kScans);
  for (float& pixel : image.cells) pixel *= std::min(factor(random), kLargestFactor);
  return image;
}

/// `pixel(row, col)` reads the image.
template <class Image>
Sums sums_over(Region region, const Image& pixel) {
  Sums sums{};
  for (int row = region.top; row < region.top + region.height; ++row) {
    for (int col = region.left; col < region.left + region.width; ++col) {
      const double value = pixel(row, col);
      sums.values += value;
      sums.squares += value * value;
    }
  }
  return sums;
}

template <class Image>
double mean_over(Region region, const Image& pixel) {
  return sums_over(region, pixel).values / (region.height * region.width);
}

/// The standard deviation as a share of the mean.
template <class Image>
double noise_in(Region region, const Image& pixel) {
  return std::sqrt(speckle_of(sums_over(region, pixel), region));
}
