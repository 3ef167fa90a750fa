#include "common/emulator/checks/happens_before.h"

#include <algorithm>

namespace cudalab::emu {
namespace {

/// Older launches count as finished.
constexpr std::size_t kRememberedLaunches = 4096;

}  // namespace

void HappensBefore::restart() {
  const std::uint64_t block = blocks_.empty() ? 0 : blocks_.back().number;
  const std::uint64_t launch_id = launch_id_;
  *this = HappensBefore();
  launch_id_ = launch_id;
  start_block(block);
}

void HappensBefore::start_transfer(const Ordering& ordering) {
  concurrent_.clear();
  for (const std::uint64_t id : ordering.concurrent) {
    const auto launch = std::ranges::lower_bound(launches_, id, {}, &PastLaunch::id);
    if (launch != launches_.end() && launch->id == id) concurrent_.push_back(*launch);
  }
  std::ranges::sort(concurrent_, {}, &PastLaunch::begin);
  settled_ = concurrent_.empty() ? now_ + 1 : concurrent_.front().begin;
}

void HappensBefore::start_launch(const Ordering& ordering) {
  start_transfer(ordering);
  launch_start_ = ++now_;
  launch_id_ = ordering.id;
  blocks_.clear();
  fences_.clear();
}

void HappensBefore::end_launch() {
  launches_.push_back({launch_id_, launch_start_, now_});
  if (launches_.size() > kRememberedLaunches) launches_.pop_front();
}

void HappensBefore::start_block(std::uint64_t block) {
  // What the warps heard in earlier blocks is older than this, and so needs no clearing.
  block_start_ = last_barrier_ = ++now_;
  acquired_warps_ = 0;
  blocks_.push_back({.number = block, .start = now_});
}

void HappensBefore::barrier() {
  last_barrier_ = ++now_;
  if (acquired_warps_ != 0) acquired_warps_ = kAllLanes;
}

void HappensBefore::sync_warp(int warp, Mask lanes) {
  Warp& state = warps_[warp];
  ++now_;
  if (lanes == kAllLanes) {
    state.last_full_sync = now_;
    return;
  }
  Times joined{};
  for_each_lane(lanes, [&](int lane) {
    const Times& heard = state.heard_lane[lane];
    for (int other = 0; other < kLanes; ++other) {
      joined[other] = std::max(joined[other], heard[other]);
    }
  });
  for_each_lane(lanes, [&](int lane) { joined[lane] = now_; });
  for_each_lane(lanes, [&](int lane) { state.heard_lane[lane] = joined; });
}

void HappensBefore::fence(int warp) {
  if (blocks_.back().fences == 0) {
    fences_.emplace_back();
    blocks_.back().fences = fences_.size();
  }
  Times& published = fences_.back();
  for (Time& time : published) time = std::max(time, last_barrier_);
  published[warp] = ++now_;
}

void HappensBefore::acquire(int warp) {
  acquired_warps_ |= bit(warp);
  if (blocks_.back().fences != 0) warps_[warp].heard_fence = fences_.back();
}

bool HappensBefore::ordered_across_blocks(Record past, int warp) const {
  if (past.time() < launch_start_) return !in_concurrent_launch(past.time());
  if (fences_.empty() || (acquired_warps_ & bit(warp)) == 0) return false;
  const Block& block = find_block(past.time());
  return block.fences != 0 && past.time() < fences_[block.fences - 1][past.warp()];
}

bool HappensBefore::in_concurrent_launch(Time time) const {
  const auto launch = std::ranges::lower_bound(concurrent_, time, {}, &PastLaunch::end);
  return launch != concurrent_.end() && launch->begin <= time;
}

const HappensBefore::Block& HappensBefore::find_block(Time time) const {
  return *std::prev(std::ranges::upper_bound(blocks_, time, {}, &Block::start));
}

}  // namespace cudalab::emu
