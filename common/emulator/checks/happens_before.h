/// @file
/// Says whether a past access is ordered before what a thread does now. Blocks run one after
/// another, so an access's time alone tells its launch, its block and its barrier interval.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "common/emulator/checks/access_record.h"

namespace cudalab::emu {

class HappensBefore {
 public:
  Time now() const { return now_; }
  Time launch_start() const { return launch_start_; }
  Time block_start() const { return block_start_; }
  Time last_barrier() const { return last_barrier_; }
  /// Everything before this time is ordered before all of the running launch or transfer.
  Time settled() const { return settled_; }
  /// The clock has few ticks left: call restart() before the next event.
  bool exhausted() const { return now_ >= kLastTime - 1; }
  /// Sets the clock back, after which no earlier Record may be used.
  void restart();

  void start_transfer(const Ordering& ordering);
  void start_launch(const Ordering& ordering);
  void end_launch();
  void start_block(std::uint64_t block);
  void barrier();
  void sync_warp(int warp, Mask lanes);
  void fence(int warp);
  /// The warp has made an atomic or volatile read, and so may have heard of every fence so far.
  void acquire(int warp);

  bool ordered(Record past, int thread) const {
    const Time time = past.time();
    if (time < block_start_) return time < settled_ || ordered_across_blocks(past, thread / kLanes);
    if (time < last_barrier_ || past.thread() == thread) return true;
    const Warp& warp = warps_[thread / kLanes];
    if (time < warp.heard_fence[past.warp()]) return true;
    return past.warp() == thread / kLanes &&
           (time < warp.last_full_sync || time < warp.heard_lane[thread % kLanes][past.lane()]);
  }

  /// Whether `time` lies in an earlier launch that may still run beside the present work.
  bool in_concurrent_launch(Time time) const;
  bool has_concurrent_launches() const { return !concurrent_.empty(); }
  /// `time` must lie in the running launch.
  std::uint64_t block_at(Time time) const { return find_block(time).number; }

 private:
  using Times = std::array<Time, kLanes>;
  static_assert(kLanes == kMaxWarps);

  struct PastLaunch {
    std::uint64_t id = 0;
    Time begin = 0;
    Time end = 0;
  };
  struct Warp {
    Time last_full_sync = 0;
    Times heard_fence{};                     ///< By warp.
    std::array<Times, kLanes> heard_lane{};  ///< A vector clock for each lane, for partial syncs.
  };
  struct Block {
    std::uint64_t number = 0;
    Time start = 0;
    std::uint32_t fences = 0;  ///< 1 + its index in fences_; 0 if it made none.
  };

  bool ordered_across_blocks(Record past, int warp) const;
  const Block& find_block(Time time) const;

  Time now_ = 1;
  Time settled_ = 1;
  Time launch_start_ = 1;
  Time block_start_ = 1;
  Time last_barrier_ = 1;
  Mask acquired_warps_ = 0;
  std::vector<Warp> warps_ = std::vector<Warp>(kMaxWarps);
  std::vector<Block> blocks_;
  /// For each block that fenced, by warp: the time before which its accesses are published.
  std::vector<Times> fences_;
  std::uint64_t launch_id_ = 0;
  std::deque<PastLaunch> launches_;
  std::vector<PastLaunch> concurrent_;  ///< In the order of time.
};

}  // namespace cudalab::emu
