// The CPU baselines. Both are vectorised, and differ only in how many cores they use.
#include <algorithm>
#include <cmath>
#include <vector>

#include "common/worker/export.h"
#include "dynamics.h"

namespace {

// An array for each field, so that a vector register loads neighbouring atoms at once.
struct Columns {
  Columns(const Atom* atoms, int n) : x(n), y(n), z(n), charge(n) {
    for (int i = 0; i < n; ++i) {
      x[i] = atoms[i].x;
      y[i] = atoms[i].y;
      z[i] = atoms[i].z;
      charge[i] = atoms[i].charge;
    }
  }

  std::vector<float> x, y, z, charge;
};

Vector force_on(Atom atom, const Columns& others, int n) {
  // g++ does not vectorise the loop if it has to look inside the std::vectors.
  const float* const xs = others.x.data();
  const float* const ys = others.y.data();
  const float* const zs = others.z.data();
  const float* const charges = others.charge.data();
  float x = 0;
  float y = 0;
  float z = 0;
#pragma omp simd reduction(+ : x, y, z)
  for (int j = 0; j < n; ++j) {
    const float dx = atom.x - xs[j];
    const float dy = atom.y - ys[j];
    const float dz = atom.z - zs[j];
    const float squared = kSoftening + dx * dx + dy * dy + dz * dz;
    const float weight = charges[j] / (squared * std::sqrt(squared));
    x += weight * dx;
    y += weight * dy;
    z += weight * dz;
  }
  const float scale = kCoulomb * atom.charge;
  return {scale * x, scale * y, scale * z};
}

// The row stays in the L1 cache while every atom is added to it.
void map_row(const Atom* atoms, int n, float* map, int row, int cols, float spacing) {
  float* const cells = map + row * cols;
  std::fill_n(cells, cols, 0.0F);
  for (int j = 0; j < n; ++j) {
    const Atom atom = atoms[j];
    const float dy = row * spacing - atom.y;
    const float common = kSoftening + dy * dy + atom.z * atom.z;
#pragma omp simd
    for (int col = 0; col < cols; ++col) {
      const float dx = col * spacing - atom.x;
      cells[col] += kCoulomb * atom.charge / std::sqrt(common + dx * dx);
    }
  }
}

}  // namespace

void compute_forces_serial(const Atom* atoms, Vector* forces, int n) {
  const Columns others(atoms, n);
  for (int i = 0; i < n; ++i) forces[i] = force_on(atoms[i], others, n);
}
CUDALAB_EXPORT(compute_forces_serial);

void compute_forces_openmp(const Atom* atoms, Vector* forces, int n) {
  const Columns others(atoms, n);
#pragma omp parallel for
  for (int i = 0; i < n; ++i) forces[i] = force_on(atoms[i], others, n);
}
CUDALAB_EXPORT(compute_forces_openmp);

void potential_map_serial(const Atom* atoms, int n, float* map, int rows, int cols, float spacing) {
  for (int row = 0; row < rows; ++row) map_row(atoms, n, map, row, cols, spacing);
}
CUDALAB_EXPORT(potential_map_serial);

void potential_map_openmp(const Atom* atoms, int n, float* map, int rows, int cols, float spacing) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) map_row(atoms, n, map, row, cols, spacing);
}
CUDALAB_EXPORT(potential_map_openmp);
