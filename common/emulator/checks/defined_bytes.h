/// @file
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "common/emulator/checks/zeroed_array.h"

namespace cudalab::emu {

/// One bit for each byte of a region, set once the byte holds a meant value.
class DefinedBytes {
 public:
  /// The most bytes that get() and set() take.
  static constexpr unsigned kChunk = 32;

  explicit DefinedBytes(std::uint64_t size)
      : size_(size), undefined_(size), words_(size / kWordBits + 1) {}

  static std::uint64_t ones(unsigned bytes) { return (std::uint64_t{1} << bytes) - 1; }

  bool all() const { return undefined_ == 0; }

  std::uint64_t get(std::uint64_t offset, unsigned bytes) const {
    const unsigned shift = offset % kWordBits;
    std::uint64_t bits = words_[offset / kWordBits] >> shift;
    if (shift + bytes > kWordBits) bits |= words_[offset / kWordBits + 1] << (kWordBits - shift);
    return bits & ones(bytes);
  }

  /// Whether every one of these bytes is defined. It has no branch, as it runs for most loads.
  bool all_of(std::span<const std::uint32_t> offsets) const {
    std::uint64_t bits = 1;
    for (const std::uint32_t offset : offsets) {
      bits &= words_[offset / kWordBits] >> offset % kWordBits;
    }
    return bits != 0;
  }

  void set(std::uint64_t offset, unsigned bytes, std::uint64_t bits) {
    const std::uint64_t old = get(offset, bytes);
    if (old == bits) return;
    if (old == 0 && bits == ones(bytes)) {
      undefined_ -= bytes;  // The common case, spared two counts that baseline x86-64 makes slowly.
    } else {
      undefined_ += std::popcount(old) - std::popcount(bits);
    }
    const std::uint64_t flips = old ^ bits;
    const unsigned shift = offset % kWordBits;
    words_[offset / kWordBits] ^= flips << shift;
    if (shift + bytes > kWordBits) words_[offset / kWordBits + 1] ^= flips >> (kWordBits - shift);
  }

  /// Copies from `source`, or defines the range if that is null.
  void copy(std::uint64_t to, const DefinedBytes* source, std::uint64_t from, std::uint64_t bytes) {
    for (std::uint64_t done = 0; done < bytes; done += kChunk) {
      const unsigned count = std::min<std::uint64_t>(kChunk, bytes - done);
      set(to + done, count, source != nullptr ? source->get(from + done, count) : ones(count));
    }
  }

  void clear() {
    std::fill_n(&words_[0], size_ / kWordBits + 1, 0);
    undefined_ = size_;
  }

 private:
  static constexpr unsigned kWordBits = 64;

  std::uint64_t size_;
  std::uint64_t undefined_;
  ZeroedArray<std::uint64_t> words_;
};

}  // namespace cudalab::emu
