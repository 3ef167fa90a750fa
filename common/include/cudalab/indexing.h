/// @file
/// Index arithmetic that works in kernels and in host code alike.
#pragma once

/// Marks a function that both the CPU and the GPU can call.
#ifdef __CUDACC__
#define CUDALAB_HOST_DEVICE __host__ __device__
#else
#define CUDALAB_HOST_DEVICE
#endif

namespace cudalab {

/// How many groups of `group_size` it takes to cover `count` items: `ceil_div(10, 4)` is 3.
CUDALAB_HOST_DEVICE constexpr int ceil_div(int count, int group_size) {
  return count / group_size + (count % group_size != 0 ? 1 : 0);
}

/// The index from 0 to `size - 1` that lies nearest to `index`.
CUDALAB_HOST_DEVICE constexpr int clamp_index(int index, int size) {
  const int not_negative = index < 0 ? 0 : index;
  return not_negative < size - 1 ? not_negative : size - 1;
}

}  // namespace cudalab
