#include "median.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>
#include <cudalab/todo.h>

__global__ void median_kernel(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  // TODO(step 1): find this thread's pixel (x, y), and return if it lies outside the image.
  // TODO(step 2): gather the 3 x 3 window around it, and store median_of_nine(window).
}

void median_filter(const std::uint8_t* in, std::uint8_t* out, int width, int height) {
  // TODO(step 3): launch median_kernel on a 2D grid that covers the image.
  cudalab::todo("Write median_kernel, then launch it on a 2D grid from median_filter.");
}
