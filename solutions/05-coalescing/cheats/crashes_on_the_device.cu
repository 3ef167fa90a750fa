// Writes far past the output.
// fails: whole tiles
// says: illegal memory access
// finds: out-of-bounds
#include "transpose.h"

__global__ void wild_kernel(float* out) {
  out[size_t{1} << 36U] = 1;
}

void transpose(const float* /*in*/, float* out, int /*rows*/, int /*cols*/) {
  wild_kernel<<<1, 1>>>(out);
}
