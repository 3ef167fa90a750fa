/// @file
#pragma once

#include "common/emulator/machine/lanes.h"

namespace cudalab::emu {

constexpr int kMaxWarps = 32;

inline std::uint32_t bytes_per_lane(const Access& access) {
  return access.elements * access.element_bytes;
}

}  // namespace cudalab::emu
