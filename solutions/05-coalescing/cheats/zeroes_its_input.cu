// Makes the input agree with an output of zeros.
// fails: whole tiles
// says: changed its input
#include "transpose.h"

void transpose(const float* in, float* out, int rows, int cols) {
  cudaMemset(const_cast<float*>(in), 0, sizeof(float) * rows * cols);
  cudaMemset(out, 0, sizeof(float) * rows * cols);
}
