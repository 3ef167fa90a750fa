/// @file
#pragma once

#include <cstddef>
#include <vector>

namespace cudalab {

/// A row-major matrix. An image is one whose cells are grey levels from 0 to 255.
struct Matrix {
  Matrix() = default;
  Matrix(int row_count, int col_count)
      : rows(row_count), cols(col_count), cells(static_cast<std::size_t>(rows) * cols) {}

  float& operator()(int row, int col) { return cells[static_cast<std::size_t>(row) * cols + col]; }
  float operator()(int row, int col) const {
    return cells[static_cast<std::size_t>(row) * cols + col];
  }

  /// The same cells in the same order, in another shape of the same size.
  Matrix reshaped(int new_rows, int new_cols) const {
    Matrix result = *this;
    result.rows = new_rows;
    result.cols = new_cols;
    return result;
  }

  /// The block of `height` x `width` cells that starts at (`top`, `left`). It must lie inside.
  Matrix part(int top, int left, int height, int width) const {
    Matrix result(height, width);
    for (int i = 0; i < height; ++i) {
      for (int j = 0; j < width; ++j) result(i, j) = (*this)(top + i, left + j);
    }
    return result;
  }

  /// Overwrites the block that starts at (`top`, `left`). It must fit.
  void paste(const Matrix& block, int top, int left) {
    for (int i = 0; i < block.rows; ++i) {
      for (int j = 0; j < block.cols; ++j) (*this)(top + i, left + j) = block(i, j);
    }
  }

  Matrix transposed() const {
    Matrix result(cols, rows);
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < cols; ++j) result(j, i) = (*this)(i, j);
    }
    return result;
  }

  int rows = 0;
  int cols = 0;
  std::vector<float> cells;
};

}  // namespace cudalab
