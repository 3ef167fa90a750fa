/// @file
/// The labs of a checkout, and where its other parts lie.
#pragma once

#include <string>
#include <vector>

#include "autograder/course/lab.h"

namespace cudalab {

class Course {
 public:
  /// The course in `CUDALAB_ROOT`, or else the one that this program was built from.
  static Course open();
  explicit Course(fs::path root);

  const std::vector<Lab>& labs() const { return labs_; }
  /// By id, number or name, in any letter case; a lab's folder works too.
  const Lab& find(const std::string& words) const;

  const fs::path& root() const { return root_; }
  fs::path progress_file() const { return root_ / ".cudalab" / "progress.json"; }
  fs::path data_file(const std::string& name) const { return root_ / "common" / "data" / name; }
  /// Where compiled files and serial times are kept. Deleting it loses nothing.
  fs::path cache_folder() const;
  /// The program that holds a lab's checks. It lies beside this one.
  static fs::path judge_program(const Lab& lab);

 private:
  fs::path root_;
  std::vector<Lab> labs_;
};

}  // namespace cudalab
