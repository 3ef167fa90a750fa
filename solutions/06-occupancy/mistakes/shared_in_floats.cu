// Dynamic shared memory is sized in bytes, so this block gets a quarter of what it uses. That may
// show as a CUDA error or as wrong values.
// fails: spectra
// finds: out-of-bounds
#include "starved.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

// ---- Kernel 1: vector lengths ----

__global__ void lengths_kernel(const float* x, const float* y, float* length, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) length[i] = sqrtf(x[i] * x[i] + y[i] * y[i]);
}

void vector_lengths(const float* x, const float* y, float* length, int n) {
  constexpr int kThreads = 256;
  lengths_kernel<<<cudalab::ceil_div(n, kThreads), kThreads>>>(x, y, length, n);
  CUDA_CHECK(cudaGetLastError());
}

// ---- Kernel 2: gaps in a sensor's readings ----

constexpr int kRepairThreads = 256;

__device__ float estimate_from_neighbours(const float* in, int n, int gap) {
  const int begin = max(gap - kGapWindow / 2, 0);
  const int end = min(gap + kGapWindow / 2, n);

  float count = 0;
  float sum = 0;
  for (int i = begin; i < end; ++i) {
    if (in[i] >= 0) {
      count += 1;
      sum += in[i];
    }
  }
  if (count == 0) return 0;
  const float mean = sum / count;

  float distance = 0;
  for (int i = begin; i < end; ++i) {
    if (in[i] >= 0) distance += fabsf(in[i] - mean);
  }
  distance /= count;

  float pulled_in = 0;
  for (int i = begin; i < end; ++i) {
    if (in[i] >= 0) pulled_in += fminf(fmaxf(in[i], mean - distance), mean + distance);
  }
  return pulled_in / count;
}

__global__ void repair_kernel(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float reading = in[i];
  out[i] = reading >= 0 ? reading : estimate_from_neighbours(in, n, i);
}

void repair_gaps(const float* in, float* out, int n) {
  repair_kernel<<<cudalab::ceil_div(n, kRepairThreads), kRepairThreads>>>(in, out, n);
  CUDA_CHECK(cudaGetLastError());
}

// ---- Kernel 3: spectra ----

constexpr int kPixelsPerBlock = 128;

// Each thread scales one pixel. The spectra pass through shared memory to keep global accesses
// coalesced.
__global__ void normalize_kernel(const float* in, float* out, int pixels, int bands) {
  extern __shared__ float spectra[];
  const int thread = threadIdx.x;
  const int first_pixel = blockIdx.x * kPixelsPerBlock;
  const int pixels_here = min(kPixelsPerBlock, pixels - first_pixel);

  for (int i = thread; i < pixels_here * bands; i += kPixelsPerBlock) {
    spectra[i] = in[first_pixel * bands + i];
  }
  __syncthreads();  // A pixel's bands were loaded by several threads.

  if (thread < pixels_here) {
    float* spectrum = spectra + thread * bands;
    float sum = 0;
    for (int band = 0; band < bands; ++band) sum += spectrum[band];
    const float scale = 1 / sum;
    for (int band = 0; band < bands; ++band) spectrum[band] *= scale;
  }
  __syncthreads();  // Several threads are about to store them.

  for (int i = thread; i < pixels_here * bands; i += kPixelsPerBlock) {
    out[first_pixel * bands + i] = spectra[i];
  }
}

void normalize_spectra(const float* in, float* out, int pixels, int bands) {
  const int blocks = cudalab::ceil_div(pixels, kPixelsPerBlock);
  const size_t shared_bytes = kPixelsPerBlock * bands;  // MISTAKE
  normalize_kernel<<<blocks, kPixelsPerBlock, shared_bytes>>>(in, out, pixels, bands);
  CUDA_CHECK(cudaGetLastError());
}
