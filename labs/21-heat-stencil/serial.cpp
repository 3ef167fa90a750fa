// The CPU baselines. They too take all the steps in one trip through memory: each step follows one
// row behind the step before, so that the rows between them stay in the cache.
#include <cudalab/indexing.h>
#include <omp.h>

#include <algorithm>
#include <vector>

#include "common/worker/export.h"

namespace {

struct Chip {
  const float* start;
  const float* power;
  float* result;
  int rows;
  int cols;
  int steps;
  float conduction;
  float cooling;
};

void step_row(const Chip& chip, const float* above, const float* here, const float* below,
              const float* power, float* __restrict__ next) {
  const float conduction = chip.conduction;
  const float kept = 1 - 4 * conduction - chip.cooling;
  const int last = chip.cols - 1;
  const auto update = [&](int col, int left, int right) {
    const float around = above[col] + below[col] + here[left] + here[right];
    next[col] = kept * here[col] + power[col] + conduction * around;
  };
  update(0, 0, std::min(1, last));
  for (int col = 1; col < last; ++col) update(col, col - 1, col + 1);
  update(last, std::max(last - 1, 0), last);
}

// Works out the result's rows from `top` up to `bottom`.
void advance_band(const Chip& chip, int top, int bottom) {
  // The latest three rows of each step.
  std::vector<std::vector<float>> recent(3 * chip.steps, std::vector<float>(chip.cols));
  const auto after = [&](int step, int any_row) {
    const int row = cudalab::clamp_index(any_row, chip.rows);
    return step == 0 ? &chip.start[row * chip.cols] : recent[3 * (step - 1) + row % 3].data();
  };
  for (int front = top - chip.steps; front < bottom + chip.steps; ++front) {
    for (int step = 1; step <= chip.steps; ++step) {
      const int row = front - step + 1;
      const int ghost = chip.steps - step;
      if (row < std::max(top - ghost, 0) || row >= std::min(bottom + ghost, chip.rows)) continue;
      float* next =
          ghost == 0 ? &chip.result[row * chip.cols] : recent[3 * (step - 1) + row % 3].data();
      step_row(chip, after(step - 1, row - 1), after(step - 1, row), after(step - 1, row + 1),
               &chip.power[row * chip.cols], next);
    }
  }
}

}  // namespace

void heat_serial(const float* start, const float* power, float* result, float* /*scratch*/,
                 int rows, int cols, int steps, float conduction, float cooling) {
  advance_band({start, power, result, rows, cols, steps, conduction, cooling}, 0, rows);
}
CUDALAB_EXPORT(heat_serial);

void heat_openmp(const float* start, const float* power, float* result, float* /*scratch*/,
                 int rows, int cols, int steps, float conduction, float cooling) {
  const Chip chip{start, power, result, rows, cols, steps, conduction, cooling};
  const int bands = omp_get_max_threads();
#pragma omp parallel for
  for (int band = 0; band < bands; ++band) {
    advance_band(chip, rows * band / bands, rows * (band + 1) / bands);
  }
}
CUDALAB_EXPORT(heat_openmp);
