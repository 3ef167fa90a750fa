#include <algorithm>
#include <cstring>
#include <utility>

#include "common/emulator/checks/checkers.h"
#include "common/emulator/checks/word_checker.h"

namespace cudalab::emu {
namespace {

constexpr std::size_t kMaxDeferredLoads = 16384;
/// For each region. Older ones count as finished.
constexpr std::size_t kRememberedTransfers = 1024;

/// For each lane, the first lane with the same offset.
std::array<std::uint8_t, kLanes> find_leaders(const Access& access) {
  constexpr unsigned kSlotBits = 7;
  std::array<std::uint8_t, 1U << kSlotBits> table{};  // 1 + a lane, hashed by its offset.
  std::array<std::uint8_t, kLanes> leaders{};
  for_each_lane(access.lanes, [&](int lane) {
    const std::uint32_t offset = access.offsets[lane];
    std::size_t slot = offset * 0x9E3779B1U >> (32 - kSlotBits);
    while (table[slot] != 0 && access.offsets[table[slot] - 1] != offset) {
      slot = (slot + 1) % table.size();
    }
    if (table[slot] == 0) table[slot] = static_cast<std::uint8_t>(lane + 1);
    leaders[lane] = static_cast<std::uint8_t>(table[slot] - 1);
  });
  return leaders;
}

bool same_bytes(const std::byte* a, const std::byte* b, unsigned word_mask) {
  return word_mask == 0xFU ? std::memcmp(a, b, kWordBytes) == 0
                           : std::memcmp(a, b, std::popcount(word_mask)) == 0;
}

/// Visits each word of each lane. `record` is that of the warp's first thread.
template <typename Visit>
void for_each_record(Record record, Mask lanes, const std::uint32_t* offsets, std::uint32_t bytes,
                     Visit visit) {
  for_each_lane(lanes, [&](int lane) {
    const Record thread = record.with_thread(record.thread() + lane);
    if (bytes == kWordBytes && offsets[lane] % kWordBytes == 0) {
      return visit(offsets[lane] / kWordBytes, thread.with_bytes(0xFU));
    }
    for_each_word(offsets[lane], bytes,
                  [&](std::uint64_t word, unsigned mask) { visit(word, thread.with_bytes(mask)); });
  });
}

class RaceChecker final : public Listener {
 public:
  explicit RaceChecker(Context& context) : reporter_(context, order_) {}

  void region_created(const Region& region) override {
    if (region.index >= shadows_.size()) shadows_.resize(region.index + 1);
    const AllocationInfo::Kind kind = region.info.kind;
    if (kind == AllocationInfo::Kind::kLocal || kind == AllocationInfo::Kind::kParameters) return;
    auto& shadow = shadows_[region.index] = std::make_unique<RaceShadow>();
    shadow->is_shared = kind == AllocationInfo::Kind::kShared;
    shadow->written_unseen = region.starts_defined;
  }

  void region_destroyed(const Region& region) override { shadows_[region.index].reset(); }

  void transfer(const Transfer& transfer) override {
    if (transfer.bytes == 0) return;
    order_.start_transfer(*transfer.ordering);
    set_concurrent(*transfer.ordering);
    if (transfer.from != nullptr) add_span(*transfer.from, transfer.from_offset, transfer, false);
    if (transfer.to != nullptr) add_span(*transfer.to, transfer.to_offset, transfer, true);
  }

  void launch_started(const Launch& launch) override {
    ++launches_;
    set_concurrent(launch.ordering);
    clock().start_launch(launch.ordering);
  }
  void launch_ended() override { order_.end_launch(); }
  void block_started(std::uint64_t block) override { clock().start_block(block); }
  void barrier() override { clock().barrier(); }
  void warp_synced(int warp, Mask lanes) override { clock().sync_warp(warp, lanes); }
  void fence(int warp, Mask /*lanes*/) override { clock().fence(warp); }

  void access(const Access& access) override {
    RaceShadow* shadow = shadows_[access.region->index].get();
    if (shadow == nullptr) return;
    shadow->region = access.region;
    if (!shadow->words) shadow->words = WordHistory(access.region->info.size);
    const Action action = action_of(access);
    const Record record = Record::of(order_.now(), reporter_.shorten(access.site), action)
                              .with_thread(access.warp * kLanes);

    if (!concurrent_.empty()) check_against_transfers(*shadow, access, record);
    if (!is_read(action)) {
      check_write(*shadow, access, record);
    } else if (shadow->is_shared && shadow->last_write < order_.last_barrier()) {
      defer_load(*shadow, access, record);
    } else {
      check_load(*shadow, access, record);
    }
    if (action == Action::kVolatileRead || is_atomic(action)) order_.acquire(access.warp);
  }

 private:
  /// The order, with a tick to spare. When the clock runs out, the past is forgotten.
  HappensBefore& clock() {
    if (order_.exhausted()) {
      order_.restart();
      for (const auto& shadow : shadows_) {
        if (!shadow) continue;
        shadow->words = {};
        shadow->written_unseen = true;
        shadow->last_write = shadow->deferred_since = 0;
      }
    }
    return order_;
  }

  [[gnu::flatten]] void check_load(const RaceShadow& shadow, const Access& access, Record record) {
    const WordChecker checker(order_, reporter_, shadow);
    for_each_record(record, access.lanes, access.offsets, bytes_per_lane(access),
                    [&](std::uint64_t word, Record read) { checker.read(word, read); });
  }

  /// Most loads of shared memory lie between two barriers with no store, and never need a look.
  void defer_load(RaceShadow& shadow, const Access& access, Record record) {
    if (shadow.deferred_since != order_.last_barrier()) {
      shadow.deferred_since = order_.last_barrier();
      shadow.deferred.clear();
    }
    if (shadow.deferred.size() == kMaxDeferredLoads) enter_deferred_loads(shadow);
    shadow.deferred.emplace_back(record, access);
  }

  [[gnu::flatten]] void enter_deferred_loads(RaceShadow& shadow) {
    if (shadow.deferred_since == order_.last_barrier()) {
      const WordChecker checker(order_, reporter_, shadow);
      for (const DeferredLoad& load : shadow.deferred) {
        for_each_record(
            load.record, load.lanes, load.offsets.data(), load.bytes,
            [&](std::uint64_t word, Record read) { checker.remember_read(word, read); });
      }
    }
    shadow.deferred.clear();
  }

  [[gnu::flatten]] void check_write(RaceShadow& shadow, const Access& access, Record record) {
    enter_deferred_loads(shadow);
    shadow.last_write = order_.now();
    const WordChecker checker(order_, reporter_, shadow);
    const std::uint32_t bytes = bytes_per_lane(access);
    if (access.kind == Access::Kind::kAtomic) {
      return for_each_record(record, access.lanes, access.offsets, bytes,
                             [&](std::uint64_t word, Record write) { checker.write(word, write); });
    }
    const auto leaders = find_leaders(access);
    const auto store = [&](std::uint64_t word, Record write) {
      const int lane = write.lane();
      const int leader = leaders[lane];
      const std::uint64_t offset = word * kWordBytes + std::countr_zero(write.bytes());
      const std::byte* values = access.stored + (offset - access.offsets[lane]);
      const std::byte* before =
          leader == lane ? access.region->bytes + offset : values + leader * bytes;
      if (same_bytes(before, values + lane * bytes, write.bytes())) {
        checker.rewrite(word, write);
      } else if (leader == lane) {
        checker.write(word, write);
      } else {
        checker.collide(word, write, record.thread() + leader);
      }
    };
    for_each_record(record, access.lanes, access.offsets, bytes, store);
  }

  void set_concurrent(const Ordering& ordering) {
    concurrent_ = ordering.concurrent;
    std::ranges::sort(concurrent_);
  }

  void find_rivals(RaceShadow& shadow) const {
    shadow.rivals.clear();
    if (concurrent_.empty()) return;
    for (const TransferSpan& span : shadow.transfers) {
      if (std::ranges::binary_search(concurrent_, span.id)) shadow.rivals.push_back(&span);
    }
  }

  void check_against_transfers(RaceShadow& shadow, const Access& access, Record record) {
    if (std::exchange(shadow.rivals_of_launch, launches_) != launches_) find_rivals(shadow);
    if (shadow.rivals.empty()) return;
    const std::uint64_t bytes = bytes_per_lane(access);
    std::uint64_t lowest = access.region->info.size;
    std::uint64_t highest = 0;
    for_each_lane(access.lanes, [&](int lane) {
      lowest = std::min<std::uint64_t>(lowest, access.offsets[lane]);
      highest = std::max<std::uint64_t>(highest, access.offsets[lane]);
    });
    for (const TransferSpan* span : shadow.rivals) {
      if (highest + bytes <= span->begin || lowest >= span->end) continue;
      if (!span->writes && access.kind == Access::Kind::kLoad) continue;
      for_each_lane(access.lanes, [&](int lane) {
        const std::uint64_t offset = access.offsets[lane];
        if (offset + bytes <= span->begin || offset >= span->end) return;
        if (access.stored != nullptr &&
            std::memcmp(access.stored + lane * bytes, access.region->bytes + offset, bytes) == 0) {
          return;
        }
        reporter_.conflict(*access.region, std::max(offset, span->begin),
                           record.with_thread(record.thread() + lane), *span);
      });
    }
  }

  void add_span(const Region& region, std::uint64_t offset, const Transfer& transfer, bool writes) {
    RaceShadow& shadow = *shadows_[region.index];
    TransferSpan span{transfer.ordering->id, offset, offset + transfer.bytes, writes,
                      transfer.ordering->place};
    find_rivals(shadow);
    for (const TransferSpan* past : shadow.rivals) {
      if ((writes || past->writes) && span.begin < past->end && past->begin < span.end) {
        reporter_.conflict(region, std::max(span.begin, past->begin), span, *past);
      }
    }
    if (shadow.words && order_.has_concurrent_launches()) {
      for_each_word(offset, transfer.bytes, [&](std::uint64_t word, unsigned mask) {
        for (const Record past : {shadow.words[word].write, shadow.words[word].read}) {
          const unsigned common = past.bytes() & mask;
          if (common != 0 && (writes || !is_read(past.action())) &&
              order_.in_concurrent_launch(past.time())) {
            reporter_.conflict(region, word * kWordBytes + std::countr_zero(common), span, past);
          }
        }
      });
    }
    shadow.written_unseen |= writes;
    shadow.transfers.push_back(std::move(span));
    if (shadow.transfers.size() > kRememberedTransfers) shadow.transfers.pop_front();
  }

  HappensBefore order_;
  RaceReporter reporter_;
  std::vector<std::unique_ptr<RaceShadow>> shadows_;  ///< Null for what no other thread can reach.
  std::vector<std::uint64_t> concurrent_;             ///< Sorted.
  std::uint64_t launches_ = 0;
};

}  // namespace

std::unique_ptr<Listener> make_race_checker(Context& context) {
  return std::make_unique<RaceChecker>(context);
}

}  // namespace cudalab::emu
