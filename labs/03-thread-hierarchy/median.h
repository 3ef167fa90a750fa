/// @file
/// Lab 03: remove salt-and-pepper noise with a median filter.
#pragma once

#include <cudalab/indexing.h>

#include <cstdint>

/// Sets each pixel of `out` to the median of the 3 x 3 window around that pixel of `in`.
///
/// Where the window hangs over the edge, it repeats the nearest pixel inside the image.
///
/// @param[in]  in     `height` rows of `width` grey levels, in device memory.
/// @param[out] out    The same size, in device memory. It does not overlap `in`.
/// @param      width  From 1 to 32768.
/// @param      height From 1 to 32768.
void median_filter(const std::uint8_t* in, std::uint8_t* out, int width, int height);

/// Puts two values in ascending order. This compiles to a minimum and a maximum, with no branch.
CUDALAB_HOST_DEVICE inline void order(int& low, int& high) {
  const int smaller = low < high ? low : high;
  high = low < high ? high : low;
  low = smaller;
}

/// Puts three values in ascending order.
CUDALAB_HOST_DEVICE inline void order(int& low, int& middle, int& high) {
  order(low, middle);
  order(middle, high);
  order(low, middle);
}

/// The median of a window. It reorders the window, by the same steps whatever the values are, so
/// the threads of a warp never part ways.
CUDALAB_HOST_DEVICE inline int median_of_nine(int window[3][3]) {
  // Once rows and then columns are in order, the median lies on the rising diagonal.
  for (int row = 0; row < 3; ++row) order(window[row][0], window[row][1], window[row][2]);
  for (int col = 0; col < 3; ++col) order(window[0][col], window[1][col], window[2][col]);
  order(window[2][0], window[1][1], window[0][2]);
  return window[1][1];
}
