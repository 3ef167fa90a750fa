#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "autograder/cli/commands.h"
#include "autograder/cli/report_file.h"
#include "autograder/course/progress.h"
#include "autograder/report/figures.h"
#include "autograder/report/terminal.h"

namespace cudalab {

ExitCode list_command(const Course& course, const Options& options) {
  const ReportFile json(options.json);
  const Paint paint = Paint::for_stdout();
  Progress progress = load_progress(course.progress_file());
  std::string text;
  nlohmann::json labs = nlohmann::json::array();
  for (const Lab& lab : course.labs()) {
    const LabProgress& done = progress[lab.id];
    const std::string unfinished = done.lacks_only_timing() ? "correct"
                                   : lab.started()          ? "started"
                                                            : "todo";
    const std::string state = done.passed ? "done" : unfinished;
    const std::string column = fmt::format("{:<8}", state);
    text += fmt::format("{} {:<22}{:<32}{}{}\n", done.passed ? paint.good(column) : column, lab.id,
                        lab.title, lab.on_gpu ? "GPU" : "CPU",
                        done.best_speedup > 0 ? "  " + figure(done.best_speedup) + "x serial" : "");
    labs.push_back({{"id", lab.id},
                    {"title", lab.title},
                    {"file", lab.student_file().lexically_relative(course.root()).string()},
                    {"state", state},
                    {"needs_gpu", lab.on_gpu},
                    {"best_score", done.best_score},
                    {"best_speedup", done.best_speedup}});
  }
  if (!json.is_stdout()) fmt::print("{}", text);
  json.write(nlohmann::json{{"format", 1}, {"labs", labs}}.dump(2) + '\n');
  return kExitPassed;
}

}  // namespace cudalab
