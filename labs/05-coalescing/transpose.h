/// @file
/// Lab 05: transpose a matrix at the speed of a copy.
#pragma once

/// Sets `out[col][row] = in[row][col]` for every cell.
///
/// Both matrices are row-major, lie in device memory, and do not overlap.
///
/// @param[in]  in   A rows x cols matrix.
/// @param[out] out  A cols x rows matrix.
/// @param      rows At least 1.
/// @param      cols At least 1; `rows * cols` is at most 2^30. The checks use no side above 65535.
void transpose(const float* in, float* out, int rows, int cols);
