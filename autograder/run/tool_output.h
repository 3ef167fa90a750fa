/// @file
/// Reads what ptxas, the linker and addr2line print.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "common/emulator/finding.h"

namespace cudalab {

/// A line "MANGLED_NAME COUNT" for each kernel in the output of `ptxas -v`.
std::string register_counts(const std::string& log);

/// The undefined functions that belong to CUDA or its libraries. None if the link would fail even
/// with them, since that is the program's own fault.
std::vector<std::string> missing_cuda_functions(const std::string& log);

struct HostFrame {
  std::string function;
  emu::SourceLine line;
};

/// For each address, the function that holds it and those that it was inlined in, innermost first.
using HostFrames = std::map<std::uint64_t, std::vector<HostFrame>>;

/// Reads the output of `addr2line -a -f -i`.
HostFrames parse_host_frames(const std::string& output);

}  // namespace cudalab
