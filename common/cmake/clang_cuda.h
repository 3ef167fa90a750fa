// Declares as much of CUDA C++ as clang-tidy needs to parse our .cu files with any toolkit.
#pragma once
#pragma clang system_header

// NOLINTBEGIN
#include <cuda_runtime.h>
#include <cmath>
#include <cstdio>
#include <cstdlib>

// Before __CUDACC__ is defined, so that the half-precision headers leave their device code out.
#ifdef CUDALAB_USES_CUBLAS
#include <cublas_v2.h>
#endif

#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#undef __launch_bounds__
#define __CUDACC__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" __device__ int printf(const char*, ...);
template <class... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, void (*)(Parameters...));
template <class... Parameters>
cudaError_t cudaFuncSetAttribute(void (*)(Parameters...), cudaFuncAttribute, int);
__device__ long long clock64();
__device__ unsigned __float_as_uint(float);
__device__ float __uint_as_float(unsigned);
__device__ int min(int, int);
__device__ int max(int, int);
__device__ float fminf(float, float);
__device__ float fmaxf(float, float);
__device__ float fabsf(float);
__device__ float sqrtf(float);
__device__ float expf(float);
// NOLINTEND
