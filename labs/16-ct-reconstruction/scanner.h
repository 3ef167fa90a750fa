// A simulated scanner, which measures a picture with parallel rays.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/formats/matrix.h"

/// The fewest bins that the contract allows.
inline int bins_for(int side) {
  return static_cast<int>(std::ceil(side * std::numbers::sqrt2)) + 2;
}

/// How far an index lies from the middle of `count` pixels or bins.
inline double centred(int index, int count) {
  return index - (count - 1) / 2.0;
}

/// The cosines and sines of angles that are spread evenly over half a turn, from `first` radians.
inline cudalab::Matrix half_turn(int angles, double first = 0) {
  cudalab::Matrix directions(angles, 2);
  for (int angle = 0; angle < angles; ++angle) {
    directions(angle, 0) = std::cos(first + std::numbers::pi * angle / angles);
    directions(angle, 1) = std::sin(first + std::numbers::pi * angle / angles);
  }
  return directions;
}

/// The sinogram of a square picture. Each pixel is shared among the rays that pass within one pixel
/// of it, along its row or its column, whichever they cross more steeply.
inline cudalab::Matrix project(const cudalab::Matrix& picture, const cudalab::Matrix& directions) {
  const int side = picture.rows;
  cudalab::Matrix sinogram(directions.rows, bins_for(side));
  for (int angle = 0; angle < directions.rows; ++angle) {
    const double cosine = directions(angle, 0);
    const double sine = directions(angle, 1);
    const double path = 1 / std::max(std::abs(cosine), std::abs(sine));
    for (int row = 0; row < side; ++row) {
      for (int col = 0; col < side; ++col) {
        const double position =
            centred(col, side) * cosine + centred(row, side) * sine - centred(0, sinogram.cols);
        const int below = static_cast<int>(position);
        for (const int bin : {below, below + 1}) {
          const double share = std::max(0.0, 1 - std::abs(position - bin) * path);
          sinogram(angle, bin) += share * path * picture(row, col);
        }
      }
    }
  }
  return sinogram;
}
