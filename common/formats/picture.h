/// @file
/// Turning an array of any values into a picture to look at.
#pragma once

#include "common/formats/matrix.h"

namespace cudalab {

/// `low` becomes level 0, and `high` level 255. If they are equal, all cells get the middle level.
Matrix rescaled(Matrix values, float low, float high);

/// Each new cell is the mean of the old ones that it covers, so enlarging gives sharp squares.
Matrix resized(const Matrix& image, int rows, int cols);

/// The root mean square of the difference between two pictures, leaving out a `margin` all round.
double rms_difference(const Matrix& a, const Matrix& b, int margin = 0);

}  // namespace cudalab
