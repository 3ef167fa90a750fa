// The GPU code that an answer is timed against.
#include "common/worker/export.h"
#include "common/worker/limit_probes.h"
#include "flow.h"

// Any method must read every population of `start`, and write every one of `result`.
void flow_limit(const float* start, const unsigned char* /*kinds*/, float* result,
                float* /*scratch*/, int rows, int cols, int /*steps*/, float /*omega*/,
                float /*force*/, float /*inflow*/) {
  cudalab::copy_floats(start, result, kDirections * rows * cols);
}
CUDALAB_EXPORT(flow_limit);
