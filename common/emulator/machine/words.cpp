#include "common/emulator/machine/words.h"

// The loader picks the version that suits the CPU.
#ifdef __x86_64__
#define CUDALAB_VECTOR_VERSIONS [[gnu::target_clones("avx2", "default")]]
#else
#define CUDALAB_VECTOR_VERSIONS
#endif

namespace cudalab::emu {
namespace {

constexpr int kGroup = 8;
using Group [[gnu::vector_size(kGroup * sizeof(std::uint32_t))]] = std::uint32_t;
using Halves [[gnu::vector_size(sizeof(Group))]] = std::uint64_t;

[[gnu::always_inline]] inline bool is_zero(const Group& group) {
  const auto halves = reinterpret_cast<Halves>(group);
  return (halves[0] | halves[1] | halves[2] | halves[3]) == 0;
}

}  // namespace

CUDALAB_VECTOR_VERSIONS bool word_offsets(const std::uint32_t* bases, std::uint32_t shift,
                                          std::uint32_t last, std::uint32_t* offsets) {
  // The top bit shows an offset before 0 or after `last`, and the low two a misaligned one.
  constexpr std::uint32_t kFaultBits = 0x80000003;
  Group faults{};
  for (int lane = 0; lane < kLanes; lane += kGroup) {
    Group group;
    std::memcpy(&group, bases + lane, sizeof group);
    group += shift;
    faults |= group | (last - group);
    std::memcpy(offsets + lane, &group, sizeof group);
  }
  return is_zero(faults & kFaultBits);
}

// Neighbouring lanes mostly read neighbouring words, or all the same one.
CUDALAB_VECTOR_VERSIONS void load_words(std::uint32_t* to, const std::byte* memory,
                                        const std::uint32_t* offsets) {
  constexpr Group kSteps = {0, 4, 8, 12, 16, 20, 24, 28};
  Group scattered{};
  Group apart{};
  for (int lane = 0; lane < kLanes; lane += kGroup) {
    Group group;
    std::memcpy(&group, offsets + lane, sizeof group);
    group -= offsets[lane];
    apart |= group;
    scattered |= group ^ kSteps;
  }
  if (is_zero(scattered)) {
    for (int lane = 0; lane < kLanes; lane += kGroup) {
      std::memcpy(to + lane, memory + offsets[lane], sizeof(Group));
    }
  } else if (is_zero(apart)) {
    for (int lane = 0; lane < kLanes; lane += kGroup) {
      std::uint32_t word = 0;
      std::memcpy(&word, memory + offsets[lane], sizeof word);
      const Group copies = Group{} + word;
      std::memcpy(to + lane, &copies, sizeof copies);
    }
  } else {
#pragma GCC unroll 32
    for (int lane = 0; lane < kLanes; ++lane) {
      std::memcpy(to + lane, memory + offsets[lane], sizeof *to);
    }
  }
}

}  // namespace cudalab::emu
