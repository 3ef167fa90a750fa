#include "common/emulator/checks/race_reporter.h"

#include <algorithm>
#include <limits>

#include "common/emulator/checks/allocation_note.h"

namespace cudalab::emu {

std::uint16_t RaceReporter::add(Site site) {
  if (sites_.size() > std::numeric_limits<std::uint16_t>::max()) return 0;
  if (site >= short_sites_.size()) short_sites_.resize(site + 1);
  short_sites_[site] = sites_.size();
  sites_.push_back(site);
  return short_sites_[site];
}

int RaceReporter::key_of(const TransferSpan& transfer) {
  const auto index = std::ranges::find(transfer_places_, transfer.place) - transfer_places_.begin();
  if (index == std::ssize(transfer_places_)) transfer_places_.push_back(transfer.place);
  return -1 - static_cast<int>(index);
}

RaceReporter::Side RaceReporter::side_of(Record access) const {
  const Action action = access.action();
  const char* writes = is_atomic(action) ? "atomically updates" : "writes";
  // An earlier launch's blocks are forgotten.
  const bool earlier = order_.in_concurrent_launch(access.time());
  return {access.site() == 0 ? Place() : context_.place_of(sites_[access.site()]),
          earlier ? "thread " + std::to_string(access.thread()) + " of a block of an earlier launch"
                  : context_.name_thread(order_.block_at(access.time()), access.thread()),
          is_read(action) ? "reads" : writes};
}

RaceReporter::Side RaceReporter::side_of(const TransferSpan& transfer) {
  return {transfer.place, transfer.writes ? "a copy or fill" : "a copy",
          transfer.writes ? "writes" : "reads"};
}

template <typename Later, typename Earlier>
void RaceReporter::report(FindingKind kind, const Region& region, std::uint64_t offset,
                          const Later& later, const Earlier& earlier) {
  const int key = key_of(later);
  const int other_key = key_of(earlier);
  if (!reported_.insert({kind, std::min(key, other_key), std::max(key, other_key)}).second) return;

  const Side side = side_of(later);
  const Side other = side_of(earlier);
  Finding finding{kind,
                  side.place,
                  side.who + " " + side.does + " " + context_.name_byte(region, offset) + ", and " +
                      other.who + " " + other.does + " it" +
                      (kind == FindingKind::kRace ? ", with nothing to order the two"
                                                  : " in another stream, which was not waited for"),
                  {{"the other access", other.place}}};
  note_allocation(finding, region);
  context_.report(finding);
}

void RaceReporter::conflict(const Region& region, std::uint64_t offset, Record access,
                            Record past) {
  const bool same_launch = past.time() >= order_.launch_start();
  report(same_launch ? FindingKind::kRace : FindingKind::kUnsynchronized, region, offset, access,
         past);
}

void RaceReporter::conflict(const Region& region, std::uint64_t offset, Record access,
                            const TransferSpan& past) {
  report(FindingKind::kUnsynchronized, region, offset, access, past);
}

void RaceReporter::conflict(const Region& region, std::uint64_t offset,
                            const TransferSpan& transfer, Record past) {
  report(FindingKind::kUnsynchronized, region, offset, transfer, past);
}

void RaceReporter::conflict(const Region& region, std::uint64_t offset,
                            const TransferSpan& transfer, const TransferSpan& past) {
  report(FindingKind::kUnsynchronized, region, offset, transfer, past);
}

}  // namespace cudalab::emu
