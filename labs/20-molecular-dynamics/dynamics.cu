#include "dynamics.h"

#include <cudalab/cuda_check.h>
#include <cudalab/indexing.h>
#include <cudalab/todo.h>

__global__ void forces_kernel(const Atom* atoms, Vector* forces, int n) {
  // TODO(step 1): let each thread add up the forces on one atom.
  // TODO(step 4): replace the square root and the division by rsqrtf.
  // TODO(step 5): bring the other atoms through shared memory, a tile at a time.
}

void compute_forces(const Atom* atoms, Vector* forces, int n) {
  // TODO(step 1): launch a thread for each atom.
  cudalab::todo("Write forces_kernel, then launch it from compute_forces.");
}

void simulate(Atom* atoms, Vector* velocities, const float* masses, Vector* forces, int n, float dt,
              int steps) {
  // TODO(step 2): in each step, drift, call compute_forces, kick, and drift again.
  cudalab::todo("Write a kernel that drifts and one that kicks, then launch them from simulate.");
}

void potential_map(const Atom* atoms, int n, float* map, int rows, int cols, float spacing) {
  // TODO(step 3): launch a thread for each point of the map.
  cudalab::todo("Write a kernel for the map, then launch it from potential_map.");
}
