#include "common/formats/image.h"

#include <png.h>
#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <fstream>

#include "common/harness/catch.h"

using namespace cudalab;

namespace {

struct TemporaryPng {
  ~TemporaryPng() { std::remove(path.c_str()); }

  void write(unsigned format, int width, const std::vector<std::uint8_t>& bytes) const {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    png.width = width;
    png.height = 1;
    png.format = format;
    REQUIRE(png_image_write_to_file(&png, path.c_str(), 0, bytes.data(), 0, nullptr) != 0);
  }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("cudalab-" + std::to_string(getpid()) + ".png");
};

}  // namespace

TEST_CASE_METHOD(TemporaryPng, "an image is written rounded and clamped") {
  Matrix image(2, 3);
  image.cells = {-5, 0.4F, 99.6F, 255, 1e9F, NAN};
  write_png(path, image);
  const Matrix back = read_png(path);
  CHECK(back.rows == 2);
  CHECK(back.cells == std::vector<float>{0, 0, 100, 255, 255, 0});
}

TEST_CASE_METHOD(TemporaryPng, "colour becomes grey, and transparent becomes black") {
  write(PNG_FORMAT_RGBA, 3, {90, 90, 90, 255, 255, 255, 255, 255, 200, 200, 200, 0});
  CHECK(read_png(path).cells == std::vector<float>{90, 255, 0});
}

TEST_CASE_METHOD(TemporaryPng, "a bad image is refused with its cause") {
  CHECK_THROWS_WITH(read_png(path), says("no image file"));
  std::ofstream(path) << "GIF89a, and so on";
  CHECK_THROWS_WITH(read_png(path), says("Not a PNG"));
  write(PNG_FORMAT_GRAY, kMaxImageSide + 1, std::vector<std::uint8_t>(kMaxImageSide + 1));
  CHECK_THROWS_WITH(read_png(path), says("the limit is 8192"));
  write(PNG_FORMAT_GRAY, 100, std::vector<std::uint8_t>(100, 7));
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 24);
  CHECK_THROWS_WITH(read_png(path), says("Cannot read"));
}
