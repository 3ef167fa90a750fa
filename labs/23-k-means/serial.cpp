// The CPU baselines. Both read each point once. They transpose a batch of points, so that a vector
// instruction measures many of them against one centre.
#include <algorithm>
#include <cmath>

#include "common/worker/export.h"
#include "kmeans.h"

constexpr int kBatch = 64;

// Labels up to kBatch points, and adds them to their clusters.
static void assign(const float* points, const float* centres, int* labels, int* sizes, float* sums,
                   int count, int dims, int k) {
  alignas(64) float by_feature[kMaxDims][kBatch];
  for (int i = 0; i < kBatch; ++i) {
    for (int j = 0; j < dims; ++j) by_feature[j][i] = points[std::min(i, count - 1) * dims + j];
  }
  float least[kBatch];
  std::fill_n(least, kBatch, INFINITY);
  for (int c = 0; c < k; ++c) {
    float distances[kBatch] = {};
    for (int j = 0; j < dims; ++j) {
      for (int i = 0; i < kBatch; ++i) {
        const float gap = by_feature[j][i] - centres[c * dims + j];
        distances[i] += gap * gap;
      }
    }
    for (int i = 0; i < count; ++i) {
      labels[i] = distances[i] < least[i] ? c : labels[i];
      least[i] = std::min(least[i], distances[i]);
    }
  }
  for (int i = 0; i < count; ++i) {
    ++sizes[labels[i]];
    for (int j = 0; j < dims; ++j) sums[labels[i] * dims + j] += points[i * dims + j];
  }
}

static void divide(const float* sums, const float* centres, const int* sizes, float* means,
                   int dims, int k) {
  for (int i = 0; i < k * dims; ++i) {
    const int size = sizes[i / dims];
    means[i] = size > 0 ? sums[i] / size : centres[i];
  }
}

void kmeans_step_serial(const float* points, const float* centres, int* labels, int* sizes,
                        float* means, int n, int dims, int k) {
  float sums[kMaxClusters * kMaxDims] = {};
  std::fill_n(sizes, k, 0);
  for (int i = 0; i < n; i += kBatch) {
    assign(points + i * dims, centres, labels + i, sizes, sums, std::min(kBatch, n - i), dims, k);
  }
  divide(sums, centres, sizes, means, dims, k);
}
CUDALAB_EXPORT(kmeans_step_serial);

void kmeans_step_openmp(const float* points, const float* centres, int* labels, int* sizes,
                        float* means, int n, int dims, int k) {
  float sums[kMaxClusters * kMaxDims] = {};
  std::fill_n(sizes, k, 0);
#pragma omp parallel for reduction(+ : sums, sizes[ : k])
  for (int i = 0; i < n; i += kBatch) {
    assign(points + i * dims, centres, labels + i, sizes, sums, std::min(kBatch, n - i), dims, k);
  }
  divide(sums, centres, sizes, means, dims, k);
}
CUDALAB_EXPORT(kmeans_step_openmp);
