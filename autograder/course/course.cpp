#include "autograder/course/course.h"

#include <algorithm>
#include <cctype>

#include "common/formats/error.h"
#include "common/formats/text.h"

namespace cudalab {

Course Course::open() {
  return Course(fs::absolute(environment("CUDALAB_ROOT").value_or(CUDALAB_SOURCE_DIR)));
}

Course::Course(fs::path root) : root_(std::move(root)) {
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(root_ / "labs", missing)) {
    // CMake finds labs by the same rule.
    const std::string id = entry.path().filename().string();
    const bool numbered =
        id.size() > 3 && std::isdigit(id[0]) != 0 && std::isdigit(id[1]) != 0 && id[2] == '-';
    if (numbered && !contains(id, " ") && fs::exists(entry.path() / "lab.yaml")) {
      labs_.push_back(Lab::load(entry.path(), root_ / "solutions"));
    }
  }
  if (labs_.empty()) {
    throw Error("There are no labs in {}. Set CUDALAB_ROOT to a checkout of the course.",
                root_.string());
  }
  std::ranges::sort(labs_, {}, &Lab::id);
}

const Lab& Course::find(const std::string& words) const {
  std::string wanted = lower_case(std::string(trimmed(words)));
  if (wanted.ends_with('/')) wanted.pop_back();
  wanted = fs::path(wanted).filename().string();
  std::ranges::replace(wanted, '_', '-');
  std::ranges::replace(wanted, ' ', '-');
  std::string choices;
  for (const Lab& lab : labs_) {
    const std::string digits = lab.id.substr(0, 2);
    if (wanted == lab.id || wanted == lab.name() || wanted == digits || wanted == "lab" + digits ||
        wanted == std::to_string(lab.number())) {
      return lab;
    }
    choices += "\n  " + lab.id;
  }
  throw Error("There is no lab \"{}\". Give the id, number or name of one of these:{}", words,
              choices);
}

fs::path Course::cache_folder() const {
  return fs::absolute(environment("CUDALAB_CACHE").value_or(root_ / ".build" / "cache"));
}

fs::path Course::judge_program(const Lab& lab) {
  return fs::read_symlink("/proc/self/exe").parent_path() / ("judge-" + lab.id);
}

}  // namespace cudalab
