#include "common/formats/picture.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace cudalab {
namespace {

// Old cells are `rows` units high and new ones `image.rows`, so every overlap is a whole number.
Matrix with_rows(const Matrix& image, int rows) {
  Matrix result(rows, image.cols);
  std::vector<double> sums(image.cols);
  for (int row = 0; row < rows; ++row) {
    const std::int64_t top = std::int64_t{row} * image.rows;
    const std::int64_t bottom = top + image.rows;
    std::ranges::fill(sums, 0);
    for (std::int64_t old = top / rows; old * rows < bottom; ++old) {
      const auto overlap =
          static_cast<double>(std::min(bottom, (old + 1) * rows) - std::max(top, old * rows));
      for (int col = 0; col < image.cols; ++col) {
        sums[col] += overlap * image(static_cast<int>(old), col);
      }
    }
    for (int col = 0; col < image.cols; ++col) {
      result(row, col) = static_cast<float>(sums[col] / image.rows);
    }
  }
  return result;
}

}  // namespace

Matrix rescaled(Matrix values, float low, float high) {
  for (float& cell : values.cells) cell = 255 * (high == low ? 0.5F : (cell - low) / (high - low));
  return values;
}

Matrix resized(const Matrix& image, int rows, int cols) {
  return with_rows(with_rows(image, rows).transposed(), cols).transposed();
}

double rms_difference(const Matrix& a, const Matrix& b, int margin) {
  double squares = 0;
  for (int row = margin; row < a.rows - margin; ++row) {
    for (int col = margin; col < a.cols - margin; ++col) {
      squares += std::pow(a(row, col) - b(row, col), 2);
    }
  }
  return std::sqrt(squares / (a.rows - 2 * margin) / (a.cols - 2 * margin));
}

}  // namespace cudalab
