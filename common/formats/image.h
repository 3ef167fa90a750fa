/// @file
/// PNG files as images of one channel.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "common/formats/matrix.h"

namespace cudalab {

constexpr int kMaxImageSide = 8192;

/// Reads any kind of PNG. Colour becomes grey, and what is transparent shows the level `backdrop`.
/// @throws Error if the file is no PNG, is damaged, or has a side above #kMaxImageSide.
Matrix read_png(const std::filesystem::path& file, int backdrop = 0);

/// The colours of the levels from 0 to 255.
enum class Palette : std::uint8_t {
  kGrey,
  kHeat,       ///< Black through purple and orange to pale yellow.
  kDiverging,  ///< Blue through white to red, for values on both sides of zero.
};

/// The bytes of an 8-bit PNG, with each cell rounded to the nearest level from 0 to 255.
std::string as_png(const Matrix& image, Palette palette = Palette::kGrey);

}  // namespace cudalab
