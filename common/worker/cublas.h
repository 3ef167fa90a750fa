/// @file
/// cuBLAS for the labs whose yardstick it is.
#pragma once

#include <cublas_v2.h>

#include <stdexcept>
#include <string>

namespace cudalab {

inline void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLAS failed: ") + cublasGetStatusString(status));
  }
}

/// Made on first use, which is a warm-up call, and kept until the worker ends.
inline cublasHandle_t cublas_handle() {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) check_cublas(cublasCreate(&handle));
  return handle;
}

}  // namespace cudalab
