/// @file
/// What blocks that run ahead of their turn did, to be entered into the real machine in order.
#pragma once

#include <set>
#include <vector>

#include "common/emulator/machine/machine.h"

namespace cudalab::emu {

/// Thrown by a block that is running ahead, when only running it in its turn will do.
struct NeedsItsTurn {};

class Journal : public Listener {
 public:
  struct Entry {
    enum class Kind { kBlockStarted, kBlockEnded, kBarrier, kWarpSynced, kAccess };

    Kind kind = Kind::kAccess;
    std::uint64_t block = 0;
    Access access{};  ///< A warp sync uses its `warp` and `lanes`.
    PerLane<std::uint32_t> offsets{};
    std::size_t stored_at = 0;
  };

  explicit Journal(const Machine& real_machine) : real(real_machine) {}

  /// Notes an access to global memory. A store is only noted, not made. @throws NeedsItsTurn
  void note(const Access& access);
  void clear();

  void block_started(std::uint64_t block) override { add({Entry::Kind::kBlockStarted, block}); }
  void block_ended() override { add({Entry::Kind::kBlockEnded}); }
  void barrier() override { add({Entry::Kind::kBarrier}); }
  void warp_synced(int warp, Mask lanes) override {
    add({Entry::Kind::kWarpSynced, 0, {.warp = warp, .lanes = lanes, .registers = {}}});
  }
  /// It may order global accesses through shared memory, which the real machine does not see.
  void fence(int /*warp*/, Mask /*lanes*/) override { throw NeedsItsTurn{}; }

  const Machine& real;
  std::vector<Entry> entries;
  std::vector<std::byte> stored;
  std::set<const Region*> read;
  std::set<const Region*> written;

 private:
  void add(const Entry& entry);
};

}  // namespace cudalab::emu
