// Streams an array through one core or all of them. The judge times these to learn the CPU's
// memory bandwidth, and whether other cores are free.
#include "common/worker/export.h"

static void stream_on_one_core(const float* in, float* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = 2 * in[i];
}
CUDALAB_EXPORT(stream_on_one_core);

static void stream_on_all_cores(const float* in, float* out, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) out[i] = 2 * in[i];
}
CUDALAB_EXPORT(stream_on_all_cores);
