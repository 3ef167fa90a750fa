#include "autograder/judge/bencher.h"

#include <algorithm>

#include "autograder/course/samples.h"
#include "autograder/report/activity.h"
#include "autograder/report/figures.h"
#include "common/formats/error.h"

namespace cudalab {

Bencher::Bencher(Setting& setting)
    : setting_(setting),
      builder_(setting.course, setting.lab, setting.gpu),
      station_(setting.gpu, setting.random) {
  const Lab& lab = setting.lab;
  const Activity activity("Compiling the solutions and peers of " + lab.id);
  const WorkerProgram cpu_peers = builder_.cpu_peers();
  entrants_.push_back({"serial", "serial", cpu_peers, "_serial"});
  entrants_.push_back({"openmp", "OpenMP", cpu_peers, "_openmp"});
  if (lab.on_gpu) {
    const WorkerProgram gpu_peers = builder_.gpu_peers(true);
    entrants_.push_back({"vendor", lab.vendor, gpu_peers, "_vendor"});
    entrants_.push_back({"plain", "plain", gpu_peers, "_plain"});
  }
  for (const Sample& sample : samples_of(lab)) {
    const std::string name = sample.file.stem();
    if (!sample.name.starts_with("steps/")) continue;
    enter_answer(name == "plain" ? "plain" : "step", name, sample.file);
  }
  enter_answer("reference", "reference", lab.solution_file());
}

void Bencher::enter_answer(const std::string& role, const std::string& name, const fs::path& file) {
  const BuiltAnswer built = builder_.answer(file);
  if (!built.fault.empty()) throw Error("{}: {}", display_path(file), built.fault);
  entrants_.push_back({role, name, built.as_written, ""});
}

const std::vector<Benchmark>& Bencher::benchmarks() const {
  if (!error_.empty()) throw Error("{}", error_);
  return benchmarks_;
}

void Bencher::set_limit(const Problem& problem, Benchmark& benchmark) {
  if (!setting_.gpu) {
    const WorkerProgram& peers = entrants_.front().program;
    benchmark.limit_ms =
        station_.time_trusted(peers, streaming_like(problem), {"stream_on_one_core", true})
            .ms.median;
    benchmark.limit = fmt::format("{} GB/s, measured by streaming through one core",
                                  figure(problem.bytes() / benchmark.limit_ms / 1e6));
    return;
  }
  const Gpu& gpu = *setting_.gpu;
  if (gpu.peak_bytes_per_ms <= 0 || gpu.peak_flops_per_ms <= 0) return;
  const double memory_ms = problem.bytes() / gpu.peak_bytes_per_ms;
  const double arithmetic_ms = problem.flops / gpu.peak_flops_per_ms;
  benchmark.limit_ms = std::max(memory_ms, arithmetic_ms);
  benchmark.limit =
      memory_ms >= arithmetic_ms
          ? fmt::format("the memory's peak of {} GB/s", figure(gpu.peak_bytes_per_ms / 1e6))
          : fmt::format("the single-precision peak of {} TFLOP/s",
                        figure(gpu.peak_flops_per_ms / 1e9));
}

Fault Bencher::race(const Problem& problem, const SpeedOptions& options) {
  Benchmark benchmark;
  benchmark.lab = setting_.lab.id;
  benchmark.problem = problem.title() + (options.warm_cache ? ", in cache" : "");
  for (const auto& [role, name, program, suffix] : entrants_) {
    const std::string function = problem.function + suffix;
    const Activity activity(fmt::format("Timing {}: {}", problem.title(), name));
    if (!station_.worker(program, true).has_function(function)) continue;
    const TimingPlan plan{function, true, options.warm_cache, true, program.has_device ? 2 : 1};
    benchmark.contenders.push_back(
        {role, name, station_.time_trusted(program, problem, plan).ms.median});
  }
  if (!options.warm_cache) set_limit(problem, benchmark);
  benchmarks_.push_back(benchmark);
  return std::nullopt;
}

// The reference's many-threaded function is the OpenMP entry of the problem before.
Fault Bencher::scale(const Problem& problem) {
  const Timing timing =
      station_.time_trusted(entrants_.back().program, problem, {problem.function, true});
  benchmarks_.at(benchmarks_.size() - 1)
      .contenders.push_back({"openmp", "reference with OpenMP", timing.ms.median});
  return std::nullopt;
}

}  // namespace cudalab
