#include "autograder/judge/grader.h"

#include <algorithm>

#include "autograder/compile/diagnostics.h"
#include "common/formats/error.h"
#include "common/formats/text.h"

namespace cudalab {
namespace {

std::vector<Check> checks_to_come(const Lab& lab) {
  std::vector<Check> checks = {{"build", "compiles"}};
  const auto add_stage = [&](const std::string& stage) {
    for (const CheckSpec& spec : lab.checks) {
      if (spec.stage != stage) continue;
      checks.push_back({stage, spec.name, Status::kSkipped, "", spec.points});
    }
  };
  add_stage("correctness");
  if (lab.on_gpu) {
    checks.push_back({"safety", "races", Status::kSkipped, "not checked: a GPU can hide them"});
  }
  add_stage("performance");
  return checks;
}

}  // namespace

Grader::Grader(Setting& setting) : setting_(setting) {
  const Lab& lab = setting.lab;
  result_.lab = lab.id;
  result_.title = lab.title;
  result_.file = display_path(setting.order.file);
  result_.seed = setting.order.seed;
  result_.backend = lab.on_gpu ? "gpu" : "cpu";
  result_.device = lab.on_gpu ? setting.gpu.value_or(Gpu{}).name : cpu_name();
  result_.checks = checks_to_come(lab);
}

bool Grader::build() {
  const Activity activity("Compiling " + result_.file);
  builder_ = std::make_unique<WorkerBuilder>(setting_.course, setting_.lab, setting_.gpu);
  answer_ = builder_->answer(setting_.order.file);
  result_.compiler_output = printable(answer_.log);
  result_.warnings = compile_warnings(result_.compiler_output);
  Check& compiles = result_.checks.front();
  compiles.status = answer_.fault.empty() ? Status::kPassed : Status::kFailed;
  compiles.message = printable(answer_.fault);
  return answer_.fault.empty();
}

bool Grader::prepare() {
  try {
    // Without a GPU the file is still compiled: an error in it is worth knowing, and is a verdict.
    const std::string missing = setting_.missing_hardware();
    if ((missing.empty() || find_nvcc()) && !build()) return false;
    result_.lacks_hardware = !missing.empty();
    result_.error = missing;
    if (missing.empty()) station_ = std::make_unique<Station>(setting_.gpu, setting_.random);
  } catch (const std::exception& error) {
    result_.error = error.what();
  }
  return result_.error.empty();
}

void Grader::case_started(const std::string& name) {
  const auto spec = std::ranges::find(setting_.lab.checks, name, &CheckSpec::name);
  if (spec == setting_.lab.checks.end()) {
    result_.error = fmt::format("checks.cpp has a case \"{}\"; list it in lab.yaml too.", name);
  }
  if (!result_.error.empty()) return;
  spec_ = &*spec;
  check_ = &*std::ranges::find(result_.checks, name, &Check::name);
  examined_ = false;
  setting_.reseed(name);

  const bool incorrect = std::ranges::any_of(result_.checks, [](const Check& check) {
    return check.stage == "correctness" && check.status == Status::kFailed;
  });
  const bool timed = spec_->stage == "performance";
  if (timed && (incorrect || evaded_timer_)) {
    std::exchange(check_, nullptr)->message =
        incorrect ? "only a correct answer is timed" : "its own timings cannot be relied on";
    return;
  }
  activity_ = std::make_unique<Activity>(fmt::format("{} {}", timed ? "Timing" : "Checking", name));
}

void Grader::assertion_failed(const std::string& message) {
  if (check_ == nullptr) return;
  check_->message = message;
  std::exchange(check_, nullptr)->status = Status::kFailed;
}

void Grader::exception_escaped(const std::string& message) {
  if (result_.error.empty()) result_.error = message;
  check_ = nullptr;
}

void Grader::case_ended() {
  activity_.reset();
  if (check_ == nullptr) return;
  if (examined_) {
    check_->status = Status::kPassed;
  } else {
    result_.error = fmt::format("The case \"{}\" never calls the answer.", check_->name);
  }
  check_ = nullptr;
}

Fault Grader::describe(const Problem& problem, const WorkerFault& fault) {
  station_->stop_worker();
  if (fault.kind == WorkerFault::Kind::kNotWrittenYet) {
    return fmt::format("{} is not written yet. {}", problem.function, fault.what());
  }
  if (fault.kind == WorkerFault::Kind::kTimeout) hung_functions_.insert(problem.function);
  if (fault.during_call) return fmt::format("{} {}", problem.title(), fault.what());
  // Outside a call, the machine may be to blame. It is not, if our own code can do the same.
  station_->rehearse(setting_.gpu ? builder_->gpu_peers(false) : builder_->cpu_peers(), problem);
  return fmt::format(
      "Before or after the call of {}, something in the file (a global object, or a thread) {}",
      problem.title(), fault.what());
}

Fault Grader::attempt(const Problem& problem, const std::function<Fault()>& step) {
  if (check_ == nullptr) return std::nullopt;
  examined_ = true;
  if (hung_functions_.contains(problem.function)) {
    return fmt::format("{} was not run again, since it hung before.", problem.function);
  }
  Fault fault;
  try {
    fault = step();
  } catch (const WrongAnswer& wrong) {
    fault = fmt::format("While being timed, {} {}", problem.title(), wrong.what());
  } catch (const WorkerFault& broken) {
    fault = describe(problem, broken);
  }

  // What the first failing call printed matters most; otherwise the output's beginning does.
  const std::string printed = printable(station_->take_output());
  if (result_.first_failure() == nullptr) {
    if (fault && !printed.empty()) result_.program_output.clear();
    if (result_.program_output.size() < Process::kMaxOutputBytes) result_.program_output += printed;
  }
  return fault;
}

Fault Grader::solve(const Problem& problem) {
  return attempt(problem, [&]() -> Fault {
    // Once nobody will read more output, printing it could only run the answer out of time.
    const WorkerProgram& program = station_->output_was_cut() ? answer_.quiet : answer_.as_written;
    std::vector<Cells> cells;
    const Fault fault = station_->solve(program, problem, cells);
    return fault ? Fault(problem.title() + ' ' + *fault) : std::nullopt;
  });
}

Fault Grader::record(const SpeedOutcome& outcome) {
  check_->speed = outcome.speed;
  evaded_timer_ |= outcome.evaded_timer;
  if (outcome.standing == Standing::kShort) return outcome.message;
  check_->message = outcome.message;
  if (outcome.standing == Standing::kUnclear) {
    check_->undecided = !outcome.excused;
    if (outcome.excused) check_->max_score = 0;
    check_ = nullptr;
  }
  return std::nullopt;
}

SpeedJudge Grader::speed_judge() {
  return {setting_, *builder_, *station_, answer_.quiet};
}

Fault Grader::race(const Problem& problem, const SpeedOptions& options) {
  return attempt(problem,
                 [&] { return record(speed_judge().race(problem, options, spec_->marks)); });
}

Fault Grader::scale(const Problem& problem) {
  return attempt(problem, [&] { return record(speed_judge().scale(problem, spec_->marks)); });
}

}  // namespace cudalab
