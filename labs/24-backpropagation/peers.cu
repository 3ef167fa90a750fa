// The GPU code that an answer is timed against.
#include "common/worker/export.h"
#include "common/worker/limit_probes.h"
#include "train.h"

// The multiply-adds of the five matrix products, with nothing to load and no step to wait for.
void train_limit(const float* /*x*/, const int* /*labels*/, const float* /*rates*/, float* /*w1*/,
                 float* /*w2*/, float* scratch, int /*batches*/, int features, int classes,
                 int networks, int steps) {
  const double times = 1.0 * networks * steps * multiplications_per_step(features, classes);
  cudalab::multiply_adds(times, scratch);
}
CUDALAB_EXPORT(train_limit);
