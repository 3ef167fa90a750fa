/// @file
/// What the race checker remembers of one access, and which pairs of accesses need an order.
#pragma once

#include <cstdint>

#include "common/emulator/checks/lanes.h"

namespace cudalab::emu {

/// Ticks at every launch, block, barrier, warp sync and fence. 0 is never.
using Time = std::uint32_t;
constexpr Time kLastTime = (Time{1} << 29U) - 1;

enum class Action : std::uint8_t {
  kRead,
  kVolatileRead,
  kWrite,
  kVolatileWrite,
  kAtomic,
  kAccumulate,
};

/// Which other threads did the same to the word, with no order among them.
enum class Company : std::uint8_t { kNone, kWarp, kBlock };

/// One thread's access to one 4-byte word, in 64 bits. All zero is no access.
class Record {
 public:
  /// `site` is a short number from RaceReporter::shorten.
  static Record of(Time time, std::uint16_t site, Action action) {
    return Record().with<kTime, 29>(time).with_site(site).with<kAction, 3>(unsigned(action));
  }

  Time time() const { return get<kTime, 29>(); }
  int thread() const { return static_cast<int>(get<kThread, 10>()); }
  int warp() const { return thread() / kLanes; }
  int lane() const { return thread() % kLanes; }
  std::uint16_t site() const { return get<kSite, 16>(); }
  unsigned bytes() const { return get<kBytes, 4>(); }  ///< One bit for each byte of the word.
  Action action() const { return static_cast<Action>(get<kAction, 3>()); }
  Company company() const { return static_cast<Company>(get<kCompany, 2>()); }

  Record with_thread(int thread) const { return with<kThread, 10>(thread); }
  Record with_site(unsigned site) const { return with<kSite, 16>(site); }
  Record with_bytes(unsigned bytes) const { return with<kBytes, 4>(bytes); }
  Record with_company(Company company) const { return with<kCompany, 2>(unsigned(company)); }

 private:
  enum Shift { kBytes = 0, kThread = 4, kCompany = 14, kSite = 16, kAction = 32, kTime = 35 };

  template <Shift kShift, int kWidth>
  std::uint32_t get() const {
    return (bits_ >> kShift) & ((std::uint64_t{1} << kWidth) - 1);
  }
  template <Shift kShift, int kWidth>
  Record with(std::uint64_t value) const {
    Record changed;
    changed.bits_ = (bits_ & ~(((std::uint64_t{1} << kWidth) - 1) << kShift)) | (value << kShift);
    return changed;
  }

  std::uint64_t bits_ = 0;
};

constexpr bool is_read(Action action) {
  return action <= Action::kVolatileRead;
}
constexpr bool is_atomic(Action action) {
  return action >= Action::kAtomic;
}
constexpr bool is_plain(Action action) {
  return action == Action::kRead || action == Action::kWrite;
}

inline Action action_of(const Access& access) {
  if (access.kind == Access::Kind::kAtomic) {
    return access.accumulates ? Action::kAccumulate : Action::kAtomic;
  }
  if (access.kind == Access::Kind::kLoad) {
    return access.is_volatile ? Action::kVolatileRead : Action::kRead;
  }
  return access.is_volatile ? Action::kVolatileWrite : Action::kWrite;
}

/// Whether two threads that do these to one byte need an order. Volatile counts as atomic, except
/// between a warp's lanes in shared memory, where it is the mark of code that relies on lockstep.
constexpr bool need_order(Action a, Action b, bool one_warp_in_shared_memory) {
  if (is_read(a) && is_read(b)) return false;
  if (one_warp_in_shared_memory && !is_atomic(a) && !is_atomic(b)) return true;
  if (!is_plain(a) && !is_plain(b)) return false;
  if (a == Action::kWrite || b == Action::kWrite) return true;
  // A plain look before atomicCAS or atomicMax is an idiom; one at a growing sum is a mistake.
  return a == Action::kAccumulate || b == Action::kAccumulate;
}

}  // namespace cudalab::emu
