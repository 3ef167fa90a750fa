// Shuffles in place of barriers, but still one cell for each lane in each step.
// fails: a batch of pairs
// says: Too slow
#include "align.h"

#include <cudalab/cuda_check.h>

constexpr int kLanes = 32;

__global__ void align_kernel(const Base* a, const Base* b, int* last_rows, int m, int n) {
  const int lane = threadIdx.x;
  a += blockIdx.x * m;
  b += blockIdx.x * n;
  int* row = last_rows + blockIdx.x * n;

  // MISTAKE: a strip of only 32 rows, so every cell pays for a shuffle, a load and the tests.
  for (int top = 0; top < m; top += kLanes) {
    const int i = top + lane;
    const int base = i < m ? a[i] : 0;
    int diagonal = i * kGap;
    int score = diagonal + kGap;
    for (int step = 0; step < n + kLanes - 1; ++step) {
      const int j = step - lane;
      int up = __shfl_up_sync(0xffffffff, score, 1);
      if (i < m && j >= 0 && j < n) {
        if (lane == 0) up = top > 0 ? row[j] : (j + 1) * kGap;
        score = max(diagonal + (base == b[j] ? kMatch : kMismatch), max(up, score) + kGap);
        diagonal = up;
        if (lane == kLanes - 1 || i == m - 1) row[j] = score;
      }
      __syncwarp();
    }
  }
}

void align(const Base* a, const Base* b, int* last_rows, int pairs, int m, int n) {
  align_kernel<<<pairs, kLanes>>>(a, b, last_rows, m, n);
  CUDA_CHECK(cudaGetLastError());
}
