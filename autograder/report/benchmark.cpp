#include "autograder/report/benchmark.h"

#include <fmt/core.h>

#include <algorithm>

#include "autograder/report/figures.h"

namespace cudalab {
namespace {

std::string time_or_dash(double ms) {
  return ms > 0 ? figure(ms) : "-";
}

// How many times as fast `ms` is as the contender in `role`.
std::string against(const Benchmark& benchmark, const std::string& role, double ms) {
  const double other = benchmark.ms_of(role);
  return other > 0 ? figure(other / ms) + "x" : "-";
}

std::string share_of_limit(const Benchmark& benchmark, double ms) {
  return benchmark.limit_ms > 0 ? fmt::format("{:.0f}%", 100 * benchmark.limit_ms / ms) : "-";
}

std::string comparisons(const Benchmark& benchmark, double ms) {
  return fmt::format("{} | {} | {} | {} |\n", against(benchmark, "serial", ms),
                     against(benchmark, "plain", ms), against(benchmark, "vendor", ms),
                     share_of_limit(benchmark, ms));
}

}  // namespace

double Benchmark::ms_of(const std::string& role) const {
  const auto found = std::ranges::find(contenders, role, &Contender::role);
  return found == contenders.end() ? 0 : found->ms;
}

std::string as_text(const Benchmark& benchmark) {
  constexpr const char* kRow = "  {:<28}{:>10}{:>11}{:>10}{:>10}{:>9}\n";
  std::string text = fmt::format("{}  {}\n", benchmark.lab, benchmark.problem);
  text += fmt::format(kRow, "", "ms", "vs serial", "vs plain", "vs vendor", "of limit");
  for (const auto& [role, name, ms] : benchmark.contenders) {
    text += fmt::format(kRow, name, figure(ms), against(benchmark, "serial", ms),
                        against(benchmark, "plain", ms), against(benchmark, "vendor", ms),
                        role == "openmp" ? "-" : share_of_limit(benchmark, ms));
  }
  if (benchmark.limit_ms > 0) text += fmt::format("  The limit is {}.\n", benchmark.limit);
  return text;
}

std::string as_markdown(const std::vector<Benchmark>& benchmarks) {
  const std::string ratios = "vs serial | vs plain | vs vendor | of limit |\n";
  std::string table =
      "| Lab | Problem | Serial ms | OpenMP ms | Plain ms | Vendor ms | Reference ms | " + ratios +
      "| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n";
  std::string steps = "| Lab | Problem | Step | ms | " + ratios +
                      "| --- | --- | --- | ---: | ---: | ---: | ---: | ---: |\n";
  for (const Benchmark& benchmark : benchmarks) {
    const std::string start =
        fmt::format("| {} | {} | ", benchmark.lab.substr(0, 2), benchmark.problem);
    table += start;
    for (const char* role : {"serial", "openmp", "plain", "vendor", "reference"}) {
      table += time_or_dash(benchmark.ms_of(role)) + " | ";
    }
    table += comparisons(benchmark, benchmark.ms_of("reference"));
    for (const auto& [role, name, ms] : benchmark.contenders) {
      if (role != "step") continue;
      steps += fmt::format("{}{} | {} | {}", start, name, figure(ms), comparisons(benchmark, ms));
    }
  }
  return table + '\n' + steps;
}

}  // namespace cudalab
