// The GPU code that an answer is timed against.
#include "common/worker/export.h"
#include "common/worker/limit_probes.h"

// However many steps it takes, any method must read `start` and `power`, and write `result`.
void heat_limit(const float* start, const float* power, float* result, float* /*scratch*/, int rows,
                int cols, int /*steps*/, float /*conduction*/, float /*cooling*/) {
  cudalab::add_floats(start, power, result, rows * cols);
}
CUDALAB_EXPORT(heat_limit);
