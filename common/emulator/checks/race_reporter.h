/// @file
/// Puts conflicts into words, once for each pair of places.
#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "common/emulator/checks/happens_before.h"
#include "common/emulator/checks/race_shadow.h"

namespace cudalab::emu {

class RaceReporter {
 public:
  RaceReporter(Context& context, const HappensBefore& order) : context_(context), order_(order) {}

  /// Numbers the sites that reach memory, to fit a Record. 0, an unknown place, once they run out.
  std::uint16_t shorten(Site site) {
    return site < short_sites_.size() && short_sites_[site] != 0 ? short_sites_[site] : add(site);
  }

  /// In each, the later of the two comes first, and `offset` is a byte that both touch.
  void conflict(const Region& region, std::uint64_t offset, Record access, Record past);
  void conflict(const Region& region, std::uint64_t offset, Record access,
                const TransferSpan& past);
  void conflict(const Region& region, std::uint64_t offset, const TransferSpan& transfer,
                Record past);
  void conflict(const Region& region, std::uint64_t offset, const TransferSpan& transfer,
                const TransferSpan& past);

 private:
  struct Side {
    Place place;
    std::string who;
    const char* does;
  };

  std::uint16_t add(Site site);
  int key_of(Record access) const { return access.site(); }
  int key_of(const TransferSpan& transfer);
  Side side_of(Record access) const;
  static Side side_of(const TransferSpan& transfer);
  template <typename Later, typename Earlier>
  void report(FindingKind kind, const Region& region, std::uint64_t offset, const Later& later,
              const Earlier& earlier);

  Context& context_;
  const HappensBefore& order_;
  std::vector<std::uint16_t> short_sites_;
  std::vector<Site> sites_{0};
  std::vector<Place> transfer_places_;
  std::set<std::tuple<FindingKind, int, int>> reported_;
};

}  // namespace cudalab::emu
