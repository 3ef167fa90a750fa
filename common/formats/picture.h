/// @file
/// Turning an array of any values into a picture to look at.
#pragma once

#include "common/formats/matrix.h"

namespace cudalab {

/// `low` becomes level 0, and `high` level 255. If they are equal, every cell gets the middle
/// level.
Matrix rescaled(Matrix values, float low, float high);

/// Each new cell is the mean of the old ones that it covers, so enlarging gives sharp squares.
Matrix resized(const Matrix& image, int rows, int cols);

}  // namespace cudalab
