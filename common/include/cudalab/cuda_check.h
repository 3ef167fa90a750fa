/// @file
/// Turns a failed CUDA call into an exception that says where it happened.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

/// Wrap every CUDA runtime call in this. A launch returns nothing, so follow it with
/// `CUDA_CHECK(cudaGetLastError())`.
#define CUDA_CHECK(call) ::cudalab::throw_if_failed((call), #call, __FILE__, __LINE__)

namespace cudalab {

/// A CUDA runtime call returned something other than `cudaSuccess`.
class CudaError : public std::runtime_error {
 public:
  CudaError(cudaError_t code, const std::string& where)
      : std::runtime_error(where + " failed: " + cudaGetErrorString(code) + " (" +
                           cudaGetErrorName(code) + ")"),
        code_(code) {}

  cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

inline void throw_if_failed(cudaError_t code, const char* call, const char* file, int line) {
  if (code != cudaSuccess) {
    throw CudaError(code, std::string(file) + ":" + std::to_string(line) + ": " + call);
  }
}

}  // namespace cudalab
