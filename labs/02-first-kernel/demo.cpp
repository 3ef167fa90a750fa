// Evens out an image's brightness by subtracting its background: y = -1 * background + y.
#include "common/harness/demo.h"
#include "problem.h"

namespace {

// How much brighter than mid-grey each row is, on average.
cudalab::Matrix row_background(const cudalab::Matrix& image) {
  constexpr float kMidGrey = 128;
  cudalab::Matrix background(image.rows, image.cols);
  for (int row = 0; row < image.rows; ++row) {
    float sum = 0;
    for (int col = 0; col < image.cols; ++col) sum += image(row, col);
    for (int col = 0; col < image.cols; ++col) background(row, col) = sum / image.cols - kMidGrey;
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
