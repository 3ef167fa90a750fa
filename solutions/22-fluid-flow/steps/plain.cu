// One kernel streams, and a second collides.
// fails: full size
// says: Too slow
#include "flow.h"

#include <cudalab/cuda_check.h>

constexpr int kThreads = 256;

__global__ void stream_kernel(const float* from, const unsigned char* kinds, float* to, int rows,
                              int cols) {
  const int plane = rows * cols;
  const int cell = blockIdx.x * kThreads + threadIdx.x;
  if (cell >= plane) return;
  const int row = cell / cols;
  const int col = cell % cols;
  float f[kDirections];
  for (int q = 0; q < kDirections; ++q) {
    const int source = (row - move_y(q) + rows) % rows * cols + (col - move_x(q) + cols) % cols;
    f[q] = kinds[source] == kSolid ? from[opposite(q) * plane + cell] : from[q * plane + source];
  }
  for (int q = 0; q < kDirections; ++q) to[q * plane + cell] = f[q];
}

__global__ void collide_kernel(float* lattice, const unsigned char* kinds, int plane, float omega,
                               float force, float inflow) {
  const int cell = blockIdx.x * kThreads + threadIdx.x;
  if (cell >= plane) return;
  if (kinds[cell] != kFluid) {
    const float speed = kinds[cell] == kInlet ? inflow : 0;
    for (int q = 0; q < kDirections; ++q) lattice[q * plane + cell] = equilibrium(q, 1, speed, 0);
    return;
  }
  float f[kDirections];
  float density = 0;
  float ux = 0;
  float uy = 0;
  for (int q = 0; q < kDirections; ++q) {
    f[q] = lattice[q * plane + cell];
    density += f[q];
    ux += move_x(q) * f[q];
    uy += move_y(q) * f[q];
  }
  for (int q = 0; q < kDirections; ++q) {
    const float goal = equilibrium(q, density, ux / density, uy / density);
    lattice[q * plane + cell] = f[q] + omega * (goal - f[q]) + 3 * weight(q) * move_x(q) * force;
  }
}

void flow(const float* start, const unsigned char* kinds, float* result, float* scratch, int rows,
          int cols, int steps, float omega, float force, float inflow) {
  const int blocks = cudalab::ceil_div(rows * cols, kThreads);
  const float* from = start;
  for (int left = steps; left > 0; --left) {
    float* to = left % 2 == 1 ? result : scratch;
    stream_kernel<<<blocks, kThreads>>>(from, kinds, to, rows, cols);
    collide_kernel<<<blocks, kThreads>>>(to, kinds, rows * cols, omega, force, inflow);
    from = to;
  }
  CUDA_CHECK(cudaGetLastError());
}
