// The CPU baselines. They keep two rows of conductances, so a step passes over the image once.
#include <omp.h>

#include <algorithm>
#include <vector>

#include "common/worker/export.h"
#include "despeckle.h"

namespace {

// A row of the image, with those above and below it.
struct Rows {
  Rows(const float* image, int row, int rows, int cols)
      : north(image + std::max(row - 1, 0) * cols),
        here(image + row * cols),
        south(image + std::min(row + 1, rows - 1) * cols) {}

  const float* north;
  const float* here;
  const float* south;
};

// Calls visit(west, col, east). The two ends are set apart so that the loop can be vectorised.
template <class Visit>
void along_row(int cols, Visit visit) {
  visit(0, 0, std::min(1, cols - 1));
#pragma omp simd
  for (int col = 1; col < cols - 1; ++col) visit(col - 1, col, col + 1);
  if (cols > 1) visit(cols - 2, cols - 1, cols - 1);
}

void find_conductances(Rows in, int cols, float s, float* c) {
  along_row(cols, [=](int west, int col, int east) {
    const float dn = in.north[col] - in.here[col];
    const float ds = in.south[col] - in.here[col];
    const float dw = in.here[west] - in.here[col];
    const float de = in.here[east] - in.here[col];
    const float net = dn + ds + dw + de;
    const float variation = 8 * (dn * dn + ds * ds + dw * dw + de * de) - net * net;
    const float around = net + 4 * in.here[col];
    const float level = around * around;
    const float ratio = s * (1 + s) * level / (s * s * level + variation);
    c[col] = ratio < 1 ? ratio : 1;  // 0 / 0 is not less than 1.
  });
}

void diffuse(Rows in, int cols, const float* c, const float* c_below, float* out) {
  along_row(cols, [=](int west, int col, int east) {
    const float pixel = in.here[col];
    out[col] = pixel +
               kRate * (c[col] * (in.north[col] - pixel + in.here[west] - pixel) +
                        c_below[col] * (in.south[col] - pixel) + c[east] * (in.here[east] - pixel));
  });
}

void add_row(const float* image, int row, int cols, Region region, double& values,
             double& squares) {
  if (!region.holds(row, region.left)) return;
#pragma omp simd reduction(+ : values, squares)
  for (int col = region.left; col < region.left + region.width; ++col) {
    const double pixel = image[row * cols + col];
    values += pixel;
    squares += pixel * pixel;
  }
}

Sums measure(const float* image, int cols, Region region, int threads) {
  double values = 0;
  double squares = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : values, squares)
  for (int row = region.top; row < region.top + region.height; ++row) {
    add_row(image, row, cols, region, values, squares);
  }
  return {values, squares};
}

// Each thread takes a band of rows. Returns the sums of the new image.
Sums take_step(const float* in, float* out, int rows, int cols, float s, Region region,
               int threads) {
  double values = 0;
  double squares = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : values, squares)
  for (int band = 0; band < threads; ++band) {
    const int first = rows * band / threads;
    std::vector<float> c(cols);
    std::vector<float> c_below(cols);
    find_conductances({in, first, rows, cols}, cols, s, c_below.data());
    for (int row = first; row < rows * (band + 1) / threads; ++row) {
      c.swap(c_below);
      find_conductances({in, std::min(row + 1, rows - 1), rows, cols}, cols, s, c_below.data());
      diffuse({in, row, rows, cols}, cols, c.data(), c_below.data(), out + row * cols);
      add_row(out, row, cols, region, values, squares);
    }
  }
  return {values, squares};
}

template <bool kAllCores>
void despeckle_on_cpu(const float* image, float* speckle, float* result, float* scratch,
                      Sums* /*sums*/, int rows, int cols, int steps, int top, int left, int height,
                      int width) {
  const int threads = kAllCores ? omp_get_max_threads() : 1;
  const Region region{top, left, height, width};
  Sums sums = measure(image, cols, region, threads);
  for (int step = 0; step < steps; ++step) {
    float* out = (steps - step) % 2 == 1 ? result : scratch;
    speckle[step] = speckle_of(sums, region);
    sums = take_step(image, out, rows, cols, speckle[step], region, threads);
    image = out;
  }
}

constexpr auto despeckle_serial = despeckle_on_cpu<false>;
constexpr auto despeckle_openmp = despeckle_on_cpu<true>;

}  // namespace

CUDALAB_EXPORT(despeckle_serial);
CUDALAB_EXPORT(despeckle_openmp);
