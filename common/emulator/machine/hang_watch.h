/// @file
/// Proves that a block will never end, without ever mistaking a long one for it.
#pragma once

#include <map>
#include <set>
#include <unordered_set>
#include <vector>

#include "common/emulator/machine/warp.h"

namespace cudalab::emu {

/// Now and then it watches a block closely. It learns which instructions run, and which registers
/// can steer them. If those registers then repeat, and so does any memory that they depend on, the
/// block is going round in a circle. Counters that steer nothing may go on changing.
class HangWatch {
 public:
  /// Starts again, for a block that begins at this count of instructions.
  void reset(std::uint64_t instructions);

  /// While this is true, the machine reports each instruction and each change to memory.
  bool watching() const { return phase_ != Phase::kIdle; }
  void executed(const Frame& frame, std::uint32_t pc, Site site);
  void memory_changed() { ++memory_changes_; }
  void polled_global_memory() { polls_global_memory_ = true; }

  /// Call it whenever every warp has had a turn.
  bool is_stuck(std::vector<Warp>& warps, std::uint64_t instructions);

  /// The branch that closes the outermost loop.
  Site loop() const { return loop_; }
  /// Whether a block that has not run yet could have ended the loop.
  bool waits_for_global_memory() const { return polls_global_memory_ && depends_on_memory_; }

 private:
  enum class Phase { kIdle, kLearning, kComparing };

  void find_steering_registers();
  std::uint64_t hash_state(std::vector<Warp>& warps) const;

  Phase phase_ = Phase::kIdle;
  std::uint64_t start_ = 0;
  std::uint64_t phase_end_ = 0;
  std::map<const Routine*, std::set<std::uint32_t>> executed_;
  std::map<const Routine*, std::set<std::uint32_t>> steering_;
  bool depends_on_memory_ = false;
  bool polls_global_memory_ = false;
  bool learned_more_ = false;
  std::uint64_t memory_changes_ = 0;
  std::unordered_set<std::uint64_t> states_;
  Site loop_ = 0;
  std::pair<int, std::uint32_t> loop_order_;
};

}  // namespace cudalab::emu
