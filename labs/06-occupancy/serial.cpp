// The CPU baselines.
#include <algorithm>
#include <cmath>

#include "common/worker/export.h"
#include "starved.h"

static float repaired(const float* in, int n, int i) {
  if (in[i] >= 0) return in[i];
  const auto mean_of = [&](auto term) {
    float sum = 0;
    float count = 0;
    for (int k = std::max(i - kGapWindow / 2, 0); k < std::min(i + kGapWindow / 2, n); ++k) {
      if (in[k] < 0) continue;
      sum += term(in[k]);
      count += 1;
    }
    return count == 0 ? 0 : sum / count;
  };
  const float mean = mean_of([](float reading) { return reading; });
  const float distance = mean_of([&](float reading) { return std::abs(reading - mean); });
  return mean_of(
      [&](float reading) { return std::clamp(reading, mean - distance, mean + distance); });
}

static void normalize(const float* spectrum, float* scaled, int bands) {
  float sum = 0;
  for (int band = 0; band < bands; ++band) sum += spectrum[band];
  const float scale = 1 / sum;
  for (int band = 0; band < bands; ++band) scaled[band] = spectrum[band] * scale;
}

void vector_lengths_serial(const float* x, const float* y, float* length, int n) {
  for (int i = 0; i < n; ++i) length[i] = std::sqrt(x[i] * x[i] + y[i] * y[i]);
}
CUDALAB_EXPORT(vector_lengths_serial);

void repair_gaps_serial(const float* in, float* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = repaired(in, n, i);
}
CUDALAB_EXPORT(repair_gaps_serial);

void normalize_spectra_serial(const float* in, float* out, int pixels, int bands) {
  for (int i = 0; i < pixels; ++i) normalize(in + i * bands, out + i * bands, bands);
}
CUDALAB_EXPORT(normalize_spectra_serial);

void vector_lengths_openmp(const float* x, const float* y, float* length, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) length[i] = std::sqrt(x[i] * x[i] + y[i] * y[i]);
}
CUDALAB_EXPORT(vector_lengths_openmp);

void repair_gaps_openmp(const float* in, float* out, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) out[i] = repaired(in, n, i);
}
CUDALAB_EXPORT(repair_gaps_openmp);

void normalize_spectra_openmp(const float* in, float* out, int pixels, int bands) {
#pragma omp parallel for
  for (int i = 0; i < pixels; ++i) normalize(in + i * bands, out + i * bands, bands);
}
CUDALAB_EXPORT(normalize_spectra_openmp);
