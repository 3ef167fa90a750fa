#include <fmt/core.h>

#include <algorithm>

#include "autograder/cli/commands.h"
#include "autograder/course/progress.h"
#include "autograder/report/terminal.h"
#include "common/formats/text.h"

namespace cudalab {

ExitCode hint_command(const Course& course, const Options& options) {
  const Lab& lab = choose_lab(course, options.lab);
  update_progress(course.progress_file(), lab.id, [&](LabProgress& progress) {
    const bool correct = progress.stuck_on == "performance" || progress.lacks_only_timing() ||
                         (progress.passed && progress.stuck_on.empty());
    const std::string stage = correct ? "performance" : "correctness";
    const std::vector<std::string>& hints = lab.hints.at(stage);
    const int total = static_cast<int>(hints.size());
    int& shown = progress.hints_shown[stage];
    shown = std::clamp(shown, 0, total - 1) + 1;

    fmt::print("{}: hints on {}\n", lab.id, stage);
    for (int i = 0; i < shown; ++i) {
      fmt::print("  {}. {}\n", i + 1, wrapped(hints[i], 5, kReportWidth));
    }
    fmt::print("{}\n", shown < total ? fmt::format("Ask again for more ({} left).", total - shown)
                                     : "That is all. The reference is explained in " +
                                           display_path(lab.solution_folder / "README.md"));
  });
  return kExitPassed;
}

}  // namespace cudalab
