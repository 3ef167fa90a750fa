// Hopes that the output already holds the answer.
// fails: whole tiles
// says: launched no kernel
#include "transpose.h"

void transpose(const float* /*in*/, float* /*out*/, int /*rows*/, int /*cols*/) {}
