#include "common/formats/image.h"

#include <png.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "common/formats/error.h"

namespace cudalab {

Matrix read_png(const std::filesystem::path& file) {
  if (!std::filesystem::is_regular_file(file)) {
    throw Error("There is no image file at {}. Check the path.", file.string());
  }
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  const auto unreadable = [&] {
    return Error("Cannot read {} as a PNG image ({}). Save it again as PNG.", file.string(),
                 static_cast<const char*>(png.message));
  };
  if (png_image_begin_read_from_file(&png, file.c_str()) == 0) throw unreadable();
  if (png.width > kMaxImageSide || png.height > kMaxImageSide) {
    png_image_free(&png);
    throw Error("{} is {} x {} pixels, and the limit is {} on each side. Scale it down.",
                file.string(), png.width, png.height, kMaxImageSide);
  }
  png.format = PNG_FORMAT_GRAY;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // Otherwise 16-bit files come out far too bright.
  Matrix image(static_cast<int>(png.height), static_cast<int>(png.width));
  std::vector<std::uint8_t> levels(image.cells.size());
  if (png_image_finish_read(&png, nullptr, levels.data(), 0, nullptr) == 0) throw unreadable();
  std::ranges::copy(levels, image.cells.begin());
  return image;
}

void write_png(const std::filesystem::path& file, const Matrix& image) {
  std::vector<std::uint8_t> levels(image.cells.size());
  std::ranges::transform(image.cells, levels.begin(), [](float cell) {
    return static_cast<std::uint8_t>(cell > 0 ? std::lround(std::min(cell, 255.0F)) : 0);
  });
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.cols;
  png.height = image.rows;
  png.format = PNG_FORMAT_GRAY;
  if (png_image_write_to_file(&png, file.c_str(), 0, levels.data(), 0, nullptr) == 0) {
    throw Error("Cannot write {} ({}). Choose another folder with --out.", file.string(),
                static_cast<const char*>(png.message));
  }
}

}  // namespace cudalab
