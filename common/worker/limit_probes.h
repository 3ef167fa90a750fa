/// @file
/// Kernels that do only the work that no answer can avoid, as fast as the card can. A lab's
/// `FUNCTION_limit` is made of them.
#pragma once

#include <cudalab/cuda_check.h>

#include <cstddef>

namespace cudalab {
namespace probes {

constexpr int kThreads = 256;
constexpr int kChains = 8;

template <bool Adds>
__global__ void stream_kernel(const float4* a, const float4* b, float4* out, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i >= count) return;
  float4 value = a[i];
  if constexpr (Adds) {
    const float4 other = b[i];
    value = make_float4(value.x + other.x, value.y + other.y, value.z + other.z, value.w + other.w);
  }
  out[i] = value;
}

// Up to three floats at the end are left out, which can only make the limit stricter.
template <bool Adds>
void stream(const float* a, const float* b, float* out, std::size_t count) {
  stream_kernel<Adds><<<count / 4 / kThreads + 1, kThreads>>>(
      reinterpret_cast<const float4*>(a), reinterpret_cast<const float4*>(b),
      reinterpret_cast<float4*>(out), count / 4);
}

// No chain waits for another, so only the rate of issue and of the pipelines limits this.
template <class Mix>
__global__ void repeat_kernel(Mix mix, int turns, float* out) {
  float carried[kChains];
  for (int chain = 0; chain < kChains; ++chain) {
    carried[chain] = static_cast<float>(threadIdx.x + chain + 1) / kThreads;
  }
  float varying = 1;
#pragma unroll 8
  for (int turn = 0; turn < turns; ++turn) {
    varying += 1e-3F;
#pragma unroll
    for (float& value : carried) value = mix(value, varying);
  }
  float sum = 0;
  for (const float value : carried) sum += value;
  if (threadIdx.x + blockIdx.x == 0 || sum == -1) *out = sum;  // Every thread's sum must be kept.
}

struct MultiplyAdd {
  __device__ float operator()(float sum, float /*varying*/) const { return sum * weight + weight; }

  float weight;
};

}  // namespace probes

/// One read and one write of each of `count` floats.
inline void copy_floats(const float* in, float* out, std::size_t count) {
  probes::stream<false>(in, nullptr, out, count);
}

/// Two reads and one write.
inline void add_floats(const float* a, const float* b, float* out, std::size_t count) {
  probes::stream<true>(a, b, out, count);
}

/// Calls `mix(carried, varying)` at most `times` times in all, on every SM, and never touches
/// memory but for `*out`. Each result is the next call's `carried`. Keeping `varying` fresh costs
/// one addition for every 8 calls, unless the mix leaves it unused.
template <class Mix>
void repeat_on_registers(Mix mix, double times, float* out) {
  int sms = 0;
  int blocks_per_sm = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &blocks_per_sm, probes::repeat_kernel<Mix>, probes::kThreads, 0));
  const int blocks = sms * blocks_per_sm;
  const auto turns = static_cast<int>(times / blocks / probes::kThreads / probes::kChains);
  probes::repeat_kernel<<<blocks, probes::kThreads>>>(mix, turns, out);
}

/// The same, for single-precision multiply-adds.
inline void multiply_adds(double times, float* out) {
  repeat_on_registers(probes::MultiplyAdd{0.5F}, times, out);
}

}  // namespace cudalab
