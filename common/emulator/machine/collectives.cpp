#include "common/emulator/machine/collectives.h"

#include <algorithm>

namespace cudalab::emu {

bool is_shuffle(Combine combine) {
  return combine >= Combine::kShuffleUp && combine <= Combine::kShuffleIndex;
}

ShuffleSource shuffle_source(Combine combine, int lane, std::uint32_t b, std::uint32_t c) {
  constexpr std::uint32_t kLaneBits = kLanes - 1;
  const int amount = static_cast<int>(b & kLaneBits);
  const int segment = static_cast<int>(c >> 8U & kLaneBits);
  const int bound = (lane & segment) | (static_cast<int>(c & kLaneBits) & ~segment);
  int source = (lane & segment) | (amount & ~segment);
  if (combine == Combine::kShuffleUp) source = lane - amount;
  if (combine == Combine::kShuffleDown) source = lane + amount;
  if (combine == Combine::kShuffleXor) source = lane ^ amount;
  const bool in_range = combine == Combine::kShuffleUp ? source >= bound : source <= bound;
  return {in_range ? source : lane, in_range};
}

std::uint32_t combined(Combine combine, bool is_signed, const PerLane<std::uint64_t>& values,
                       Mask members, int lane) {
  const auto less = [=](std::uint32_t a, std::uint32_t b) {
    return is_signed ? static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b) : a < b;
  };
  Mask holding = 0;
  Mask alike = 0;
  auto total = static_cast<std::uint32_t>(values[lane]);
  for_each_lane(members, [&](int other) {
    const auto value = static_cast<std::uint32_t>(values[other]);
    if (value != 0) holding |= bit(other);
    if (values[other] == values[lane]) alike |= bit(other);
    if (other == lane) return;
    if (combine == Combine::kAdd) total += value;
    if (combine == Combine::kMin) total = std::min(total, value, less);
    if (combine == Combine::kMax) total = std::max(total, value, less);
    if (combine == Combine::kAnd) total &= value;
    if (combine == Combine::kOr) total |= value;
    if (combine == Combine::kXor) total ^= value;
  });
  switch (combine) {
    case Combine::kAll:
      return holding == members ? 1 : 0;
    case Combine::kAny:
      return holding != 0 ? 1 : 0;
    case Combine::kUniform:
      return alike == members ? 1 : 0;
    case Combine::kBallot:
      return holding;
    case Combine::kMatchAny:
      return alike;
    case Combine::kMatchAll:
      return alike == members ? members : 0;
    default:
      return total;
  }
}

}  // namespace cudalab::emu
