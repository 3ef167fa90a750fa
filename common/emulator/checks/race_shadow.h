/// @file
/// What the race checker keeps for one region: 19 bytes for each word, and its latest transfers.
#pragma once

#include <cstring>
#include <deque>
#include <vector>

#include "common/emulator/checks/access_record.h"
#include "common/emulator/checks/zeroed_array.h"

namespace cudalab::emu {

constexpr unsigned kWordBytes = 4;

/// One side of a copy or fill.
struct TransferSpan {
  std::uint64_t id = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  bool writes = false;
  Place place;
};

/// A load of shared memory, put off until it is known to matter.
struct DeferredLoad {
  DeferredLoad(Record first_thread, const Access& access)
      : record(first_thread), lanes(access.lanes), bytes(bytes_per_lane(access)) {
    std::memcpy(offsets.data(), access.offsets, sizeof offsets);
  }

  Record record;  ///< Of the warp's first thread.
  Mask lanes;
  std::uint32_t bytes;
  std::array<std::uint32_t, kLanes> offsets;
};

class WordHistory {
 public:
  struct Word {
    Record write;
    /// With company, second_reader() is another. This also holds a plain write that atomics
    /// followed, as they would otherwise hide it from each other.
    Record read;
  };

  WordHistory() = default;
  explicit WordHistory(std::uint64_t bytes)
      : words_(bytes / kWordBytes + 1), second_readers_(bytes / kWordBytes + 1) {}

  explicit operator bool() const { return static_cast<bool>(words_); }
  Word& operator[](std::uint64_t word) const { return words_[word]; }

  /// It has the first reader's time, which is no later than its own: that raises no false alarm.
  Record second_reader(std::uint64_t word) const {
    const auto [low, middle, high] = second_readers_[word];
    const unsigned bits = low | middle << 8U | high << 16U;
    return words_[word].read.with_thread(bits % kThreads).with_site(bits / kThreads);
  }
  void set_second_reader(std::uint64_t word, Record reader) const {
    const unsigned site = reader.site() < kSites ? reader.site() : 0;
    const unsigned bits = site * kThreads + reader.thread();
    second_readers_[word] = {std::uint8_t(bits), std::uint8_t(bits >> 8U),
                             std::uint8_t(bits >> 16U)};
  }

 private:
  static constexpr unsigned kThreads = 1024;
  static constexpr unsigned kSites = (1U << 24U) / kThreads;

  ZeroedArray<Word> words_;
  ZeroedArray<std::array<std::uint8_t, 3>> second_readers_;
};

struct RaceShadow {
  const Region* region = nullptr;
  bool is_shared = false;
  /// A word may hold a meant value though no write to it is on record.
  bool written_unseen = false;
  WordHistory words;  ///< Made when a kernel first reaches the region.

  Time last_write = 0;
  Time deferred_since = 0;  ///< The barrier that `deferred` follows.
  std::vector<DeferredLoad> deferred;

  std::deque<TransferSpan> transfers;
  std::uint64_t rivals_of_launch = 0;
  std::vector<const TransferSpan*> rivals;  ///< The transfers that may run beside that launch.
};

/// Visits each word that a range touches, with a bit for each of its bytes that is in the range.
template <typename Visit>
[[gnu::always_inline]] inline void for_each_word(std::uint64_t begin, std::uint64_t bytes,
                                                 Visit visit) {
  const std::uint64_t last = (begin + bytes - 1) / kWordBytes;
  unsigned mask = (0xFU << begin % kWordBytes) & 0xFU;
  for (std::uint64_t word = begin / kWordBytes; word <= last; ++word, mask = 0xFU) {
    if (word == last) mask &= 0xFU >> (kWordBytes - 1 - (begin + bytes - 1) % kWordBytes);
    visit(word, mask);
  }
}

}  // namespace cudalab::emu
