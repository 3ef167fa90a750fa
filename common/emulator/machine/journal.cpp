#include "common/emulator/machine/journal.h"

namespace cudalab::emu {

void Journal::add(const Entry& entry) {
  constexpr std::size_t kMaxEntries = 1 << 14;
  if (real.listeners.empty() && entry.kind != Entry::Kind::kAccess) return;
  if (entries.size() == kMaxEntries) throw NeedsItsTurn{};
  entries.push_back(entry);
}

void Journal::note(const Access& access) {
  if (access.kind == Access::Kind::kAtomic || access.is_volatile) throw NeedsItsTurn{};
  const bool stores = access.kind == Access::Kind::kStore;
  if ((stores ? read : written).contains(access.region)) throw NeedsItsTurn{};
  (stores ? written : read).insert(access.region);
  if (!stores) {
    for (const auto& listener : real.listeners) {
      if (listener->must_follow(access)) throw NeedsItsTurn{};
    }
    if (real.listeners.empty() && !is_host_memory(access.region->info)) return;
  }
  add({Entry::Kind::kAccess, 0, access, {}, stored.size()});
  std::copy_n(access.offsets, kLanes, entries.back().offsets.begin());
  entries.back().access.registers = {};
  if (!stores) return;
  const std::size_t bytes = std::size_t{kLanes} * access.element_bytes * access.elements;
  stored.insert(stored.end(), access.stored, access.stored + bytes);
}

void Journal::clear() {
  entries.clear();
  stored.clear();
  read.clear();
  written.clear();
}

}  // namespace cudalab::emu
