// What counts as a right answer in this lab.
#pragma once

#include <cmath>

#include "common/harness/problem.h"

/// One call of matmul.
inline cudalab::Problem multiplying(int m, int n, int k,
                                    const cudalab::Contents& a_contents = cudalab::uniform(-1, 1),
                                    const cudalab::Contents& b_contents = cudalab::uniform(-1, 1)) {
  using namespace cudalab;
  Problem problem("matmul", {{"m", m}, {"n", n}, {"k", k}});
  const ArrayId a = problem.input("a", {m, k}, a_contents);
  const ArrayId b = problem.input("b", {k, n}, b_contents);
  problem.output("c", {m, n}, [=](const Inputs& value, Cell cell) {
    double sum = 0;
    double magnitude = 0;
    for (int i = 0; i < k; ++i) {
      const double product = value(a, cell.row, i) * value(b, i, cell.col);
      sum += product;
      magnitude += std::abs(product);
    }
    return rounded_sum(sum, magnitude, k);
  });
  problem.scalar(m).scalar(n).scalar(k);
  problem.flops = 2.0 * m * n * k;
  return problem;
}
