// The GPU code that an answer is timed against: the three kernels as they were given.
#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>

#include "common/worker/export.h"
#include "starved.h"

namespace given {
#include ".skeleton.cu"  // NOLINT(bugprone-suspicious-include): a copy could drift.
}

CUDALAB_EXPORT_AS(vector_lengths_plain, given::vector_lengths);
CUDALAB_EXPORT_AS(repair_gaps_plain, given::repair_gaps);
CUDALAB_EXPORT_AS(normalize_spectra_plain, given::normalize_spectra);
