#include "align.h"

#include <cudalab/cuda_check.h>
#include <cudalab/todo.h>

__global__ void align_kernel(const Base* a, const Base* b, int* last_rows, int m, int n) {
  // TODO(step 1): give each thread a row, and let thread t work on column `step - t`.
  // TODO(step 2): sweep a taller table in strips, with the row between them in last_rows.
  // TODO(step 3): give each thread several rows, in registers.
}

void align(const Base* a, const Base* b, int* last_rows, int pairs, int m, int n) {
  // TODO(step 1): launch one block for each pair.
  cudalab::todo("Write align_kernel with one thread for each row, then launch it from align.");
}
