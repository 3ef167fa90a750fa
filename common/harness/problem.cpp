#include "common/harness/problem.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace cudalab {

Contents Contents::plus(float low, float high) const {
  Contents result = *this;
  result.noise.low += low;
  result.noise.high += high;
  return result;
}

Contents Contents::with_spikes(float rate, float low, float high) const {
  return {{noise.low, noise.high, rate, low, high}, pattern};
}

Contents uniform(float low, float high) {
  return Contents{}.plus(low, high);
}

Contents tiled(Matrix pattern) {
  return {{}, std::make_shared<const Matrix>(std::move(pattern))};
}

bool Expected::admits(double answer) const {
  return std::abs(answer - value) <= tolerance;
}

Expected exactly(double value) {
  return {value, 0};
}

Expected rounded_sum(double value, double magnitude, int terms) {
  const double growth = (terms + 1) * double{std::numeric_limits<float>::epsilon()} / 2;
  return {value, growth / (1 - growth) * magnitude + std::numeric_limits<float>::min()};
}

Problem::Problem(std::string function_name, const std::vector<std::pair<std::string, int>>& sizes)
    : function(std::move(function_name)) {
  for (const auto& [name, size] : sizes) {
    size_label += fmt::format("{}{} = {}", size_label.empty() ? "" : ", ", name, size);
  }
}

Problem& Problem::scalar(double value) {
  arguments.push_back({.scalar = value});
  return *this;
}

ArrayId Problem::input(std::string name, Shape shape, Contents contents) {
  arguments.push_back({.is_array = true, .array = arrays.size()});
  arrays.push_back({std::move(name), shape, true, std::move(contents), {}});
  return arrays.size() - 1;
}

void Problem::output(std::string name, Shape shape, Oracle oracle) {
  arguments.push_back({.is_array = true, .array = arrays.size()});
  arrays.push_back({std::move(name), shape, false, {}, std::move(oracle)});
}

void Problem::update(ArrayId array, Oracle oracle) {
  arrays.at(array).oracle = std::move(oracle);
}

std::string Problem::title() const {
  return fmt::format("{}({})", function, size_label);
}

double Problem::bytes() const {
  double total = 0;
  for (const Array& array : arrays) {
    const int passes = (array.is_input ? 1 : 0) + (array.oracle ? 1 : 0);
    total += passes * static_cast<double>(array.shape.bytes());
  }
  return total;
}

}  // namespace cudalab
