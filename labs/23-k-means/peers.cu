// The GPU code that an answer is timed against.
#include <cudalab/indexing.h>

#include "common/worker/export.h"

constexpr int kThreads = 256;

__global__ void read_kernel(const float4* points, int count, float* means) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= count) return;
  const float4 four = points[i];
  // This never happens, but the compiler must keep the load.
  if (isnan(four.x + four.y + four.z + four.w)) *means = 0;
}

// It reads each point once, in order, as any step must.
void kmeans_step_limit(const float* points, const float* /*centres*/, int* /*labels*/,
                       int* /*sizes*/, float* means, int n, int dims, int /*k*/) {
  const int count = n * dims / 4;
  read_kernel<<<cudalab::ceil_div(count, kThreads), kThreads>>>(
      reinterpret_cast<const float4*>(points), count, means);
}
CUDALAB_EXPORT(kmeans_step_limit);
