#include "autograder/course/progress.h"

#include <nlohmann/json.hpp>

#include "common/formats/error.h"

namespace cudalab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabProgress, passed, best_score, best_speedup, stuck_on,
                                   hints_shown)

namespace {

constexpr int kFormat = 1;

void set_aside(const fs::path& file) {
  fs::path kept;
  for (int number = 1; kept.empty() || fs::exists(kept); ++number) {
    kept = fmt::format("{}.damaged-{}", file.string(), number);
  }
  fs::rename(file, kept);
  fmt::print(stderr,
             "cudalab: {} is damaged, and is kept as {}. Your code is untouched; "
             "`./cudalab check --all` records your progress again.\n",
             display_path(file), display_path(kept));
}

}  // namespace

Progress load_progress(const fs::path& file) {
  if (!fs::exists(file)) return {};
  try {
    const auto json = nlohmann::json::parse(read_text(file));
    if (json.at("format").get<int>() > kFormat) {
      throw Error("A newer cudalab wrote {}. Update the course.", display_path(file));
    }
    return json.at("labs").get<Progress>();
  } catch (const nlohmann::json::exception&) {
    set_aside(file);
    return {};
  }
}

void update_progress(const fs::path& file, const std::string& lab_id,
                     const std::function<void(LabProgress&)>& change) {
  const Descriptor lock = lock_machine_wide("progress");
  Progress progress = load_progress(file);
  change(progress[lab_id]);
  write_file(file, nlohmann::json{{"format", kFormat}, {"labs", progress}}.dump(2) + '\n');
}

const Lab& choose_lab(const Course& course, const std::string& words) {
  if (!words.empty()) return course.find(words);
  Progress progress = load_progress(course.progress_file());
  for (const Lab& lab : course.labs()) {
    if (!progress[lab.id].passed && !progress[lab.id].lacks_only_timing()) return lab;
  }
  return course.labs().back();
}

}  // namespace cudalab
