/// @file
/// Starts a lab's judge.
#pragma once

#include <string>
#include <vector>

#include "autograder/course/course.h"
#include "autograder/judge/order.h"
#include "autograder/report/result.h"

namespace cudalab {

/// Waits for the judge, which reports its own errors on stderr.
ExitCode run_judge(const Course& course, const Lab& lab, const Order& order, bool quiet = false);

/// Grades `order.file`.
Result grade(const Course& course, const Lab& lab, Order order, bool quiet = false);

/// The labs that `names` name, or all if there are none.
std::vector<const Lab*> labs_named(const Course& course, const std::vector<std::string>& names);

}  // namespace cudalab
