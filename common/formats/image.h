/// @file
/// PNG files as grey images.
#pragma once

#include <filesystem>

#include "common/formats/matrix.h"

namespace cudalab {

constexpr int kMaxImageSide = 8192;

/// Reads any kind of PNG. Colour becomes grey, and what is transparent becomes black.
/// @throws Error if the file is no PNG, is damaged, or has a side above #kMaxImageSide.
Matrix read_png(const std::filesystem::path& file);

/// Writes an 8-bit grey PNG, rounding each cell to the nearest level from 0 to 255.
void write_png(const std::filesystem::path& file, const Matrix& image);

}  // namespace cudalab
