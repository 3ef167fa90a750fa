/// @file
/// A fault that the emulator found in a program.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cudalab::emu {

enum class FindingKind {
  kOutOfBounds,
  kRace,
  kBarrierDivergence,
  kUninitializedRead,
  kInvalidPointer,
  kInvalidLaunch,
  kInvalidCopy,
  kInvalidFree,
  kLeak,
  kMisaligned,
  kWarpMask,
  kUnsynchronized,
  kHang,
};

struct SourceLine {
  std::string file;
  int line = 0;

  bool operator==(const SourceLine&) const = default;
};

/// Where something happened, innermost call first. A report shows the first of its lines that lies
/// in the user's own files.
struct Place {
  std::vector<SourceLine> lines;
  /// For host code: return addresses, as offsets into the executable, still to be turned into
  /// lines.
  std::vector<std::uint64_t> host_calls;

  bool operator==(const Place&) const = default;
};

struct Related {
  std::string role;  ///< Such as "the other access" or "allocated".
  Place place;
};

struct Finding {
  FindingKind kind = FindingKind::kOutOfBounds;
  Place place;
  /// What happened, with block, thread, allocation and offset. It holds no file or line, and no
  /// fix.
  std::string message;
  std::vector<Related> related;
};

/// Repeats may be sent; whoever writes the report folds them.
class FindingSink {
 public:
  virtual ~FindingSink() = default;
  virtual void report(const Finding& finding) = 0;
};

}  // namespace cudalab::emu
