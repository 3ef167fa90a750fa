/// @file
/// What a student has done so far.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "autograder/course/course.h"

namespace cudalab {

struct LabProgress {
  /// What `stuck_on` holds once the emulator has found the answer correct and safe.
  static constexpr const char* kOnlyTiming = "timing";

  bool lacks_only_timing() const { return stuck_on == kOnlyTiming; }

  bool passed = false;
  int best_score = 0;
  double best_speedup = 0;
  std::string stuck_on;                    ///< The stage that failed last.
  std::map<std::string, int> hints_shown;  ///< By stage.
};

using Progress = std::map<std::string, LabProgress>;  ///< By lab id.

/// A damaged file is reported on stderr and kept under another name.
/// @throws Error if a newer cudalab wrote the file.
Progress load_progress(const fs::path& file);

/// Loads, changes and saves under a lock, so that two checks at once lose nothing.
void update_progress(const fs::path& file, const std::string& lab_id,
                     const std::function<void(LabProgress&)>& change);

/// The lab that `words` names; if they are empty, the first that is unfinished, or else the last.
const Lab& choose_lab(const Course& course, const std::string& words);

}  // namespace cudalab
