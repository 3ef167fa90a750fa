// Tests the grading itself: every sample answer must get the verdict that it names.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <fstream>
#include <future>

#include "autograder/cli/commands.h"
#include "autograder/cli/judges.h"
#include "autograder/course/samples.h"
#include "autograder/report/figures.h"
#include "autograder/report/findings.h"
#include "autograder/system/hardware.h"
#include "common/formats/error.h"
#include "common/formats/text.h"

namespace cudalab {
namespace {

struct Outcome {
  enum Kind { kAsNamed, kNotAsNamed, kSkipped };
  Kind kind = kAsNamed;
  std::string note;
};

std::string ratios_of(const Result& result) {
  std::vector<std::string> ratios;
  for (const Check& check : result.checks) {
    if (check.speed) ratios.push_back(figure(check.speed->ratio) + "x");
  }
  return fmt::format("{}", fmt::join(ratios, " "));
}

// A machine that cannot decide a check shows nothing about the sample, either way.
bool could_not_decide(const Sample& sample, const Result& result) {
  return result.first_failure() == nullptr &&
         std::ranges::any_of(result.checks, [&](const Check& check) {
           return check.undecided || (check.name == sample.fails && check.max_score == 0 &&
                                      check.status == Status::kSkipped);
         });
}

bool is_performance_check(const Result& result, const std::string& name) {
  const auto check = std::ranges::find(result.checks, name, &Check::name);
  return check != result.checks.end() && check->stage == "performance";
}

// All that the emulator can show of a sample that passes, or is only too slow.
Outcome expect_correct_and_safe(const Result& result) {
  if (result.lacks_only_timing()) return {Outcome::kAsNamed, "correct and safe"};
  const auto check = std::ranges::find_if(
      result.checks, [](const Check& each) { return each.status != Status::kPassed; });
  return {Outcome::kNotAsNamed,
          fmt::format("does not pass {} (seed {}): {}{}", check->name, result.seed, check->message,
                      fmt::join(result.unsupported, ", "))};
}

Outcome compare(const Sample& sample, const Result& result) {
  const bool emulated = result.backend == "emulator";
  if (result.lacks_hardware) {
    const bool compiled = result.checks.front().status == Status::kPassed;
    return {Outcome::kSkipped, compiled ? "compiles; running it needs a GPU" : "needs nvcc"};
  }
  if (!result.error.empty()) return {Outcome::kNotAsNamed, result.error};
  const bool may_be_only_slow = sample.name == "skeleton" && result.lacks_only_timing();
  if (emulated &&
      (sample.must_pass || may_be_only_slow || is_performance_check(result, sample.fails))) {
    return expect_correct_and_safe(result);
  }
  if (could_not_decide(sample, result)) return {Outcome::kSkipped, "the machine is too busy"};

  const Check* failure = result.first_failure();
  const std::string verdict = failure != nullptr ? "fails " + failure->name : "passes";
  const bool right = failure == nullptr     ? sample.must_pass
                     : sample.fails.empty() ? !sample.must_pass && failure->stage != "build"
                                            : failure->name == sample.fails;
  std::string messages;
  for (const Check& check : result.checks) {
    if (failure == nullptr || &check == failure) messages += check.message;
  }
  const auto said = [&](const std::string& phrase) { return contains(messages, phrase); };
  const bool by_finding = !sample.finds.empty() && (emulated || sample.fails.empty());
  const bool explained = by_finding
                             ? std::ranges::count(result.findings, sample.finds, kind_name) > 0
                             : std::ranges::all_of(sample.says, said);
  if (right && explained) {
    return {Outcome::kAsNamed,
            fmt::format("{:<28} {}", verdict, by_finding ? sample.finds : ratios_of(result))};
  }
  return {Outcome::kNotAsNamed,
          fmt::format("{} {} (seed {}): {}", verdict, ratios_of(result), result.seed, messages)};
}

class Verifier {
 public:
  Verifier(const Course& course, const Options& options) : course_(course), options_(options) {}

  void verify(const Lab& lab) {
    const std::vector<Sample> samples = chosen_samples(lab);
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      for (std::size_t i = next++; i < samples.size(); i = next++) report(lab, samples[i]);
    };
    // GPU judges compile side by side, and then take turns on the card. CPU ones need the cores.
    std::vector<std::future<void>> threads(lab.on_gpu ? std::clamp(cpu_cores() / 2, 1, 4) : 1);
    for (auto& thread : threads) thread = std::async(std::launch::async, work);
    for (auto& thread : threads) thread.get();
  }

  ExitCode finish() const {
    const int passed = counts_[Outcome::kAsNamed];
    const int failed = counts_[Outcome::kNotAsNamed];
    const int skipped = counts_[Outcome::kSkipped];
    if (passed + failed + skipped == 0) throw Error("No sample matches \"{}\".", options_.only);
    fmt::print("verify: {} passed, {} failed, {} skipped\n", passed, failed, skipped);
    if (failed > 0) return kExitFailed;
    return skipped > 0 ? kExitUndecided : kExitPassed;
  }

 private:
  std::vector<Sample> chosen_samples(const Lab& lab) const {
    std::vector<Sample> chosen;
    bool has_mistake = false;
    for (const Sample& sample : samples_of(lab)) {
      const bool first_mistake =
          sample.name.starts_with("mistakes/") && !std::exchange(has_mistake, true);
      const bool essential = first_mistake || !contains(sample.name, "/");
      if (contains(sample.name, options_.only) && (essential || !options_.quick)) {
        chosen.push_back(sample);
      }
    }
    return chosen;
  }

  // Holds how many runs of the sample went as named, for as long as nothing that matters changes.
  fs::path record_of(const Lab& lab, const Sample& sample) const {
    const auto built = fs::last_write_time(Course::judge_program(lab)).time_since_epoch().count();
    return course_.cache_folder() / "verified" /
           fingerprint(fmt::format("{}{}{}{}", built, emulated_, read_file(sample.file),
                                   read_file(lab.folder / "lab.yaml")));
  }

  void report(const Lab& lab, const Sample& sample) {
    const int runs = sample.name == "solution" ? options_.runs : 1;
    const fs::path record = record_of(lab, sample);
    int done = 0;
    if (options_.resume) std::ifstream(record) >> done;
    Outcome outcome{Outcome::kAsNamed, "verified before"};
    if (sample.needs_gpu && emulated_) outcome = {Outcome::kSkipped, "needs a GPU"};
    while (done < runs && outcome.kind == Outcome::kAsNamed) {
      outcome = compare(
          sample, grade(course_, lab, {.backend = options_.backend, .file = sample.file}, true));
      if (outcome.kind == Outcome::kAsNamed) ++done;
      write_file(record, std::to_string(outcome.kind == Outcome::kNotAsNamed ? 0 : done));
    }
    ++counts_[outcome.kind];
    constexpr const char* kWords[] = {"ok", "WRONG", "skip"};
    fmt::print("{:<6}{:02} {:<44} {}{}\n", kWords[outcome.kind], lab.number(), sample.name,
               trimmed(outcome.note), runs > 1 ? fmt::format("  ({} of {} runs)", done, runs) : "");
    std::fflush(stdout);
  }

  const Course& course_;
  const Options& options_;
  bool emulated_ =
      options_.backend == "emulator" || (options_.backend == "auto" && !find_gpu().gpu);
  std::array<std::atomic<int>, 3> counts_{};
};

}  // namespace

ExitCode verify_command(const Course& course, const Options& options) {
  Verifier verifier(course, options);
  for (const Lab* lab : labs_named(course, options.labs)) verifier.verify(*lab);
  return verifier.finish();
}

}  // namespace cudalab
