/// @file
/// The emulator's findings in words, and as JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "autograder/report/terminal.h"
#include "autograder/run/diagnosis.h"

namespace cudalab {

/// As in "out-of-bounds".
std::string kind_name(const Diagnosis& finding);

/// Laid out for a terminal.
std::string as_text(const Diagnosis& finding, const Paint& paint);
/// The same for a check's message, which its report lays out.
std::string as_message(const Diagnosis& finding);

nlohmann::json json_of(const Diagnosis& finding);
Diagnosis parse_finding(const nlohmann::json& json);

}  // namespace cudalab
