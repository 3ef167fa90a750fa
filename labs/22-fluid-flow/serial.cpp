// The CPU baselines. A row is streamed, and then collided while it is still in the cache. The long
// loops run along a row with no branch, so the compiler turns them into vector instructions.
#include "common/worker/export.h"
#include "flow.h"

namespace {

struct Lattice {
  const unsigned char* kinds;
  int rows;
  int cols;
  float omega;
  float force;
  float inflow;
};

void stream_row(const Lattice& lattice, const float* from, float* to, int row) {
  const int cols = lattice.cols;
  const int plane = lattice.rows * cols;
  for (int q = 0; q < kDirections; ++q) {
    const int source_row = (row - move_y(q) + lattice.rows) % lattice.rows;
    const unsigned char* kinds = &lattice.kinds[source_row * cols];
    const float* arriving = &from[q * plane + source_row * cols];
    const float* bouncing = &from[opposite(q) * plane + row * cols];
    float* streamed = &to[q * plane + row * cols];
    const auto pull = [&](int col, int source) {
      const float arrived = arriving[source];
      const float bounced = bouncing[col];
      streamed[col] = kinds[source] == kSolid ? bounced : arrived;
    };
    const int shift = move_x(q);
    for (const int col : {0, cols - 1}) pull(col, (col - shift + cols) % cols);
#pragma omp simd
    for (int col = 1; col < cols - 1; ++col) pull(col, col - shift);
  }
}

void collide_row(const Lattice& lattice, float* to, int row) {
  const auto [kinds, rows, cols, omega, force, inflow] = lattice;
  const long plane = rows * cols;
#pragma GCC ivdep
  for (long cell = row * cols; cell < (row + 1) * cols; ++cell) {
    float density = 0;
    float momentum_x = 0;
    float momentum_y = 0;
#pragma GCC unroll 9
    for (int q = 0; q < kDirections; ++q) {
      density += to[q * plane + cell];
      momentum_x += move_x(q) * to[q * plane + cell];
      momentum_y += move_y(q) * to[q * plane + cell];
    }
#pragma GCC unroll 9
    for (int q = 0; q < kDirections; ++q) {
      float& f = to[q * plane + cell];
      f += omega * (equilibrium(q, density, momentum_x / density, momentum_y / density) - f) +
           3 * weight(q) * move_x(q) * force;
    }
  }
  for (long cell = row * cols; cell < (row + 1) * cols; ++cell) {
    if (kinds[cell] == kFluid) continue;
    const float speed = kinds[cell] == kInlet ? inflow : 0;
    for (int q = 0; q < kDirections; ++q) to[q * plane + cell] = equilibrium(q, 1, speed, 0);
  }
}

template <bool kOnAllCores>
void advance(const float* start, const unsigned char* kinds, float* result, float* scratch,
             int rows, int cols, int steps, float omega, float force, float inflow) {
  const Lattice lattice{kinds, rows, cols, omega, force, inflow};
  const float* from = start;
  for (int left = steps; left > 0; --left) {
    float* to = left % 2 == 1 ? result : scratch;
#pragma omp parallel for if (kOnAllCores)
    for (int row = 0; row < rows; ++row) {
      stream_row(lattice, from, to, row);
      collide_row(lattice, to, row);
    }
    from = to;
  }
}

}  // namespace

CUDALAB_EXPORT_AS(flow_serial, advance<false>);
CUDALAB_EXPORT_AS(flow_openmp, advance<true>);
