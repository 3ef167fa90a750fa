#include "common/formats/image.h"

#include <png.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>

#include "common/formats/error.h"

namespace cudalab {
namespace {

// Pictures often get the name .png without being converted.
void require_png(const std::string& name, std::string_view start) {
  if (start.empty()) throw Error("{} is empty. Save or download it again.", name);
  for (const auto& [signature, format] : {std::pair{"\xFF\xD8\xFF", "JPEG"},
                                          {"GIF8", "GIF"},
                                          {"RIFF", "WebP"},
                                          {"BM", "BMP"},
                                          {"II*", "TIFF"}}) {
    if (!start.starts_with(signature)) continue;
    throw Error(
        "{} is a {} file, whatever its name says. Open it in an image editor, and export it as "
        "PNG.",
        name, format);
  }
  if (png_sig_cmp(reinterpret_cast<png_const_bytep>(start.data()), 0, start.size()) != 0) {
    throw Error("{} is not a PNG image. Give a picture that was saved as PNG.", name);
  }
}

struct CloseFile {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};

std::unique_ptr<std::FILE, CloseFile> open_png(const std::filesystem::path& file) {
  if (std::filesystem::is_directory(file)) {
    throw Error("{} is a folder. Name one PNG file in it.", file.string());
  }
  if (!std::filesystem::is_regular_file(file)) {
    throw Error("There is no image file at {}. Check the path.", file.string());
  }
  std::unique_ptr<std::FILE, CloseFile> stream(std::fopen(file.c_str(), "rbe"));
  if (!stream) throw Error("Cannot read {}: {}.", file.string(), std::strerror(errno));
  std::array<char, 8> start{};
  require_png(file, {start.data(), std::fread(start.data(), 1, start.size(), stream.get())});
  std::fseek(stream.get(), 0, SEEK_SET);
  return stream;
}

// libpng's simplified reader is not used, since some releases scramble interlaced 16-bit files.
// Each step returns false on an error. libpng jumps out of it, so it holds nothing to destroy.
class Decoder {
 public:
  explicit Decoder(std::FILE* stream) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_init_io(png_, stream);
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  bool read_header() {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours is lower, and explained.
    png_read_info(png_, info_);
    return true;
  }

  // Each pixel becomes two bytes: its grey level, and its opacity.
  bool read_rows(png_bytepp rows) {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_expand(png_);
    png_set_scale_16(png_);
    png_set_rgb_to_gray_fixed(png_, PNG_ERROR_ACTION_NONE, -1, -1);
    png_set_add_alpha(png_, 0xFFFF, PNG_FILLER_AFTER);
    png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    if (png_get_rowbytes(png_, info_) != 2 * width()) png_error(png_, "unknown layout");
    png_read_image(png_, rows);
    return true;
  }

  std::size_t width() const { return png_get_image_width(png_, info_); }
  std::size_t height() const { return png_get_image_height(png_, info_); }
  const std::string& error() const { return error_; }

 private:
  static void fail(png_structp png, png_const_charp message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
  }
  static void ignore(png_structp /*png*/, png_const_charp /*warning*/) {}

  std::string error_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, &error_, fail, ignore);
  png_infop info_ = png_create_info_struct(png_);
};

// Red, green and blue for each level, blended between five evenly spaced colours.
std::vector<png_byte> colour_map(Palette palette) {
  using Stops = std::array<std::array<double, 3>, 5>;
  constexpr Stops kHeat = {
      {{0, 0, 8}, {85, 20, 110}, {190, 55, 80}, {248, 145, 15}, {252, 250, 180}}};
  constexpr Stops kDiverging = {
      {{20, 60, 140}, {110, 165, 215}, {250, 250, 250}, {235, 135, 105}, {150, 20, 35}}};
  const Stops& stops = palette == Palette::kHeat ? kHeat : kDiverging;
  std::vector<png_byte> map;
  for (int level = 0; level < 256; ++level) {
    const int stop = level / 64;
    for (int channel = 0; channel < 3; ++channel) {
      map.push_back(static_cast<png_byte>(std::lerp(
          stops.at(stop).at(channel), stops.at(stop + 1).at(channel), (level % 64 + 0.5) / 64)));
    }
  }
  return map;
}

}  // namespace

Matrix read_png(const std::filesystem::path& file, int backdrop) {
  const auto stream = open_png(file);
  Decoder png(stream.get());
  const auto unreadable = [&] {
    if (std::feof(stream.get()) != 0) {
      return Error("{} is truncated: it ends before its picture does. Save or download it again.",
                   file.string());
    }
    return Error("{} is a damaged PNG image ({}). Save or download it again.", file.string(),
                 png.error());
  };
  if (!png.read_header()) throw unreadable();
  if (png.width() > kMaxImageSide || png.height() > kMaxImageSide) {
    throw Error("{} is {} x {} pixels, and the limit is {} on each side. Scale it down.",
                file.string(), png.width(), png.height(), kMaxImageSide);
  }
  Matrix image(static_cast<int>(png.height()), static_cast<int>(png.width()));
  std::vector<png_byte> pixels(2 * image.cells.size());
  std::vector<png_bytep> rows(png.height());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = &pixels[2 * png.width() * row];
  if (!png.read_rows(rows.data())) throw unreadable();
  for (std::size_t i = 0; i < image.cells.size(); ++i) {
    const int opacity = pixels[2 * i + 1];
    const int blend = pixels[2 * i] * opacity + backdrop * (255 - opacity);
    image.cells[i] = std::round(static_cast<float>(blend) / 255);
  }
  return image;
}

std::string as_png(const Matrix& image, Palette palette) {
  std::vector<std::uint8_t> levels(image.cells.size());
  std::ranges::transform(image.cells, levels.begin(), [](float cell) {
    return static_cast<std::uint8_t>(cell > 0 ? std::lround(std::min(cell, 255.0F)) : 0);
  });
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.cols;
  png.height = image.rows;
  png.format = palette == Palette::kGrey ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB_COLORMAP;
  png.colormap_entries = 256;
  const std::vector<png_byte> colours = colour_map(palette);
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string file(size, '\0');
  if (png_image_write_to_memory(&png, file.data(), &size, 0, levels.data(), 0, colours.data()) ==
      0) {
    throw Error("Cannot make a picture: {}.", static_cast<const char*>(png.message));
  }
  file.resize(size);
  return file;
}

}  // namespace cudalab
