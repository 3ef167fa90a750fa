// No shuffles: two warps for each pair, with 8 rows in each thread and a barrier after each step.
#include "align.h"

#include <cudalab/cuda_check.h>

constexpr int kThreads = 64;
constexpr int kRowsPerThread = 8;

__global__ void align_kernel(const Base* a, const Base* b, int* last_rows, int m, int n) {
  __shared__ int latest[2][kThreads];
  const int t = threadIdx.x;
  a += blockIdx.x * m;
  b += blockIdx.x * n;
  int* row = last_rows + blockIdx.x * n;

  for (int top = 0; top < m; top += kThreads * kRowsPerThread) {
    const int first = top + t * kRowsPerThread;
    int bases[kRowsPerThread];
    int cells[kRowsPerThread];
    for (int r = 0; r < kRowsPerThread; ++r) {
      bases[r] = first + r < m ? a[first + r] : 0;
      cells[r] = (first + r + 1) * kGap;
    }
    int corner = first * kGap;
    for (int step = 0; step < n + kThreads - 1; ++step) {
      const int j = step - t;
      if (j >= 0 && j < n) {
        int score = t > 0 ? latest[(step + 1) % 2][t - 1] : (top > 0 ? row[j] : (j + 1) * kGap);
        const int base = b[j];
        int diagonal = corner;
        corner = score;
        for (int r = 0; r < kRowsPerThread; ++r) {
          const int paired = diagonal + (bases[r] == base ? kMatch : kMismatch);
          diagonal = cells[r];
          if (first + r < m) score = max(paired, max(score, cells[r]) + kGap);
          cells[r] = score;
        }
        latest[step % 2][t] = score;
        if (t == kThreads - 1) row[j] = score;
      }
      __syncthreads();
    }
  }
}

void align(const Base* a, const Base* b, int* last_rows, int pairs, int m, int n) {
  align_kernel<<<pairs, kThreads>>>(a, b, last_rows, m, n);
  CUDA_CHECK(cudaGetLastError());
}
