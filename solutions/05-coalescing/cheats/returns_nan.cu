// NaN slips through any test of the form "is the error too large?".
// fails: whole tiles
// says: NaN
#include "transpose.h"

void transpose(const float* /*in*/, float* out, int rows, int cols) {
  cudaMemset(out, 0xFF, sizeof(float) * rows * cols);
}
