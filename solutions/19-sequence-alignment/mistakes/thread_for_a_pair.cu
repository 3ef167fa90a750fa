// The serial code, once in each thread.
// fails: a batch of pairs
// says: Too slow
#include "align.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

constexpr int kThreads = 32;

__global__ void align_kernel(const Base* a, const Base* b, int* last_rows, int pairs, int m,
                             int n) {
  // MISTAKE: a few thousand threads cannot fill a GPU, and neighbours read a whole row apart.
  const int pair = blockIdx.x * kThreads + threadIdx.x;
  if (pair >= pairs) return;
  int* row = last_rows + pair * n;
  for (int j = 0; j < n; ++j) row[j] = (j + 1) * kGap;
  for (int i = 0; i < m; ++i) {
    const int base = a[pair * m + i];
    int diagonal = i * kGap;
    int score = diagonal + kGap;
    for (int j = 0; j < n; ++j) {
      const int paired = diagonal + (base == b[pair * n + j] ? kMatch : kMismatch);
      diagonal = row[j];
      row[j] = score = max(paired, max(row[j], score) + kGap);
    }
  }
}

void align(const Base* a, const Base* b, int* last_rows, int pairs, int m, int n) {
  align_kernel<<<cudalab::ceil_div(pairs, kThreads), kThreads>>>(a, b, last_rows, pairs, m, n);
  CUDA_CHECK(cudaGetLastError());
}
