/// @file
#pragma once

#include <bit>

#include "common/emulator/machine/listener.h"

namespace cudalab::emu {

constexpr int kMaxWarps = 32;

constexpr Mask bit_of(int lane) {
  return Mask{1} << lane;
}

template <typename Visit>
[[gnu::always_inline]] inline void for_each_lane(Mask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

inline std::uint32_t bytes_per_lane(const Access& access) {
  return access.elements * access.element_bytes;
}

}  // namespace cudalab::emu
