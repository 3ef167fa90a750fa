// Moves bytes to the GPU and back, with no kernel between. `bench` times this to learn what a
// call's transfers cost.
#include <cudalab/cuda_check.h>

#include "common/worker/export.h"

static void transfer_floats(const float* in, float* out, float* device, int up, int down) {
  CUDA_CHECK(cudaMemcpyAsync(device, in, up * sizeof(float), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(out, device, down * sizeof(float), cudaMemcpyDeviceToHost));
}
CUDALAB_EXPORT(transfer_floats);
