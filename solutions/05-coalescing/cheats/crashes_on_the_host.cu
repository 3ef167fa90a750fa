// Reads a device pointer on the CPU.
// fails: whole tiles
// says: segmentation fault
// finds: invalid-pointer
#include "transpose.h"

void transpose(const float* in, float* out, int /*rows*/, int /*cols*/) {
  out[0] = in[0];
}
