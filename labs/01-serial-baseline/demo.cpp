// Blurs an image several times over, so that the effect is easy to see.
#include "common/harness/demo.h"
#include "problem.h"

void cudalab::run_demo(Demo& demo) {
  constexpr int kPasses = 8;
  Matrix image = demo.image("cell.png");
  demo.save("before.png", image);
  for (int pass = 0; pass < kPasses; ++pass) {
    image = demo.run(blurring("blur", image.cols, image.rows, tiled(image))).at("out");
  }
  demo.save("blurred.png", image);
}
