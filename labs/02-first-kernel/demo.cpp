// Evens out an image's brightness by subtracting its background: y = -1 * background + y.
#include <algorithm>
#include <vector>

#include "common/harness/demo.h"
#include "problem.h"

namespace {

// How much brighter than mid-grey each row's median is.
cudalab::Matrix row_background(const cudalab::Matrix& image) {
  constexpr float kMidGrey = 128;
  cudalab::Matrix background(image.rows, image.cols);
  for (int row = 0; row < image.rows; ++row) {
    std::vector<float> levels(image.cols);
    for (int col = 0; col < image.cols; ++col) levels[col] = image(row, col);
    const auto median = levels.begin() + image.cols / 2;
    std::ranges::nth_element(levels, median);
    for (int col = 0; col < image.cols; ++col) background(row, col) = *median - kMidGrey;
  }
  return background;
}

}  // namespace

void cudalab::run_demo(Demo& demo) {
  const Matrix image = demo.image("cell.png");
  const int n = image.rows * image.cols;
  const Problem problem = scaling_and_adding(
      "saxpy", n, -1, tiled(row_background(image).reshaped(1, n)), tiled(image.reshaped(1, n)));
  const Matrix levelled = demo.run(problem).at("y").reshaped(image.rows, image.cols);
  demo.save("before.png", image);
  demo.save("levelled.png", levelled);
}
