// Mirrors an image about its diagonal.
#include "common/harness/demo.h"
#include "problem.h"

void cudalab::run_demo(Demo& demo) {
  const Matrix image = demo.image("cell.png");
  const Matrix mirrored = demo.run(transposing(image.rows, image.cols, tiled(image))).at("out");
  demo.save("before.png", image);
  demo.save("transposed.png", mirrored);
}
