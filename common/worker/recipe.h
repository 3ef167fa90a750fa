/// @file
/// Describes an array's contents in a few bytes. The worker makes the array from its recipe where
/// it is needed, and the judge works out any cell of it, so large inputs never cross between them.
#pragma once

#include <cudalab/indexing.h>

#include <cstddef>
#include <cstdint>

namespace cudalab {

enum class Element : std::uint32_t { kFloat, kByte };

CUDALAB_HOST_DEVICE constexpr std::size_t size_of(Element element) {
  return element == Element::kFloat ? sizeof(float) : 1;
}

struct Shape {
  int rows = 0;
  int cols = 0;
  Element element = Element::kFloat;

  CUDALAB_HOST_DEVICE std::size_t cells() const { return static_cast<std::size_t>(rows) * cols; }
  CUDALAB_HOST_DEVICE std::size_t bytes() const { return cells() * size_of(element); }
};

/// What is added to each cell, and how often a cell is replaced by one of two extremes.
struct Noise {
  float low = 0;
  float high = 0;
  float spike_rate = 0;
  float spike_low = 0;
  float spike_high = 0;
};

struct Recipe {
  Shape shape;
  std::uint64_t key = 0;
  Noise noise;
  Shape pattern;             ///< The picture that is tiled under the noise. It may be empty.
  std::uint32_t marker = 0;  ///< If not zero, every cell holds these bits and nothing else applies.
};

/// The SplitMix64 generator's output number `index`, for the seed `key`.
CUDALAB_HOST_DEVICE inline std::uint64_t random_bits(std::uint64_t key, std::uint64_t index) {
  std::uint64_t bits = key + (index + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

/// One cell. The product below is exact in double, so CPU and GPU agree whether or not they fuse
/// it.
CUDALAB_HOST_DEVICE inline float cell_value(const Recipe& recipe, const float* pattern, int row,
                                            int col) {
  constexpr std::uint32_t kMask = (1U << 24U) - 1;
  constexpr float kScale = 1.0F / (kMask + 1);
  const Noise& noise = recipe.noise;
  const std::uint64_t bits =
      random_bits(recipe.key, static_cast<std::uint64_t>(row) * recipe.shape.cols + col);
  const float fraction = static_cast<float>(static_cast<int>(bits & kMask)) * kScale;
  const float spike_draw = static_cast<float>(static_cast<int>((bits >> 24U) & kMask)) * kScale;

  double value = static_cast<double>(noise.high - noise.low) * fraction + noise.low;
  if (recipe.pattern.cells() != 0) {
    value += pattern[row % recipe.pattern.rows * recipe.pattern.cols + col % recipe.pattern.cols];
  }
  if (spike_draw < noise.spike_rate) value = fraction < 0.5F ? noise.spike_low : noise.spike_high;
  if (recipe.shape.element == Element::kByte) value = clamp_index(static_cast<int>(value), 256);
  return static_cast<float>(value);
}

CUDALAB_HOST_DEVICE inline void write_cell(const Recipe& recipe, const float* pattern, int row,
                                           int col, void* array) {
  const std::size_t index = static_cast<std::size_t>(row) * recipe.shape.cols + col;
  if (recipe.shape.element == Element::kByte) {
    static_cast<std::uint8_t*>(array)[index] =
        recipe.marker != 0 ? static_cast<std::uint8_t>(recipe.marker)
                           : static_cast<std::uint8_t>(cell_value(recipe, pattern, row, col));
  } else if (recipe.marker != 0) {
    static_cast<std::uint32_t*>(array)[index] = recipe.marker;
  } else {
    static_cast<float*>(array)[index] = cell_value(recipe, pattern, row, col);
  }
}

}  // namespace cudalab
