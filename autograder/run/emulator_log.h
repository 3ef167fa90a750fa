/// @file
/// What the emulator's runtime library writes, a JSON object a line, while a program runs.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "common/emulator/finding.h"

namespace cudalab {

struct LaunchRecord {
  std::string kernel;
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  int registers = 0;
  std::uint64_t instructions = 0;  ///< Counted by warp.
};

struct EmulatorLog {
  std::uint64_t instructions() const;
  /// Whether it launched what `other` did, as far as it got.
  bool follows(const EmulatorLog& other) const;

  std::vector<emu::Finding> findings;
  std::vector<LaunchRecord> launches;
  std::vector<std::string> unsupported;
};

/// A last line with no end, as a killed program may leave, is ignored.
/// @throws Error if another line makes no sense.
EmulatorLog parse_emulator_log(const std::string& text);

}  // namespace cudalab
