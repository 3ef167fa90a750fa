/// @file
/// The rules for one word: which past accesses a new one races with, and which to remember.
/// Every record kept is a real access, so forgetting one can hide a race but never invent one.
#pragma once

#include <algorithm>

#include "common/emulator/checks/race_reporter.h"

namespace cudalab::emu {

class WordChecker {
 public:
  WordChecker(const HappensBefore& order, RaceReporter& reporter, const RaceShadow& shadow)
      : order_(order),
        reporter_(reporter),
        shadow_(shadow),
        settled_(shadow.is_shared ? order.last_barrier() : order.settled()) {}

  void read(std::uint64_t word, Record access) const {
    const Record write = shadow_.words[word].write;
    if (write.time() >= settled_ && !may_have_joined(write, access)) check(word, access, write);
    remember_read(word, access);
  }

  /// Keeps two readers with no order between them, as any writer differs from one of the two.
  void remember_read(std::uint64_t word, Record access) const {
    Record& first = shadow_.words[word].read;
    if (first.time() < settled_) {  // NOLINT(bugprone-branch-clone): the cheap test comes first.
      first = access;
    } else if (first.time() < order_.block_start()) {
      if (ordered(first, access)) first = access;
    } else if (first.company() == Company::kBlock && first.time() >= order_.last_barrier()) {
      return;
    } else if (!ordered(first, access)) {
      add_second_reader(word, access);
    } else if (is_read(first.action()) && (first.company() == Company::kNone ||
                                           ordered(shadow_.words.second_reader(word), access))) {
      first = access;
    }
  }

  /// A store that changes the word, or an atomic.
  void write(std::uint64_t word, Record access) const {
    auto& [write, read] = shadow_.words[word];
    if (write.time() >= settled_) check(word, access, write);
    if (read.time() >= settled_) {
      check(word, access, read);
      if (read.company() != Company::kNone) check(word, access, shadow_.words.second_reader(word));
    }
    if (is_atomic(access.action()) && write.action() == Action::kWrite &&
        write.time() >= std::max(settled_, order_.launch_start())) {
      read = write.with_company(Company::kNone);
    }
    write = access;
  }

  /// A store of the value that the word holds already.
  void rewrite(std::uint64_t word, Record access) const {
    Record& past = shadow_.words[word].write;
    const bool never_written = shadow_.is_shared ? past.time() < order_.block_start()
                                                 : past.time() == 0 && !shadow_.written_unseen;
    if (never_written) return write(word, access);  // It matches garbage, by chance.
    // Where the value was surely there before, no reader can tell whether this store has run.
    if ((past.bytes() & access.bytes()) == 0 || is_atomic(past.action()) || ordered(past, access)) {
      return;
    }
    past = past.time() < order_.block_start()
               ? access
               : past.with_company(std::max(past.company(), company_of(past, access)));
  }

  /// Two lanes of one instruction store different values.
  void collide(std::uint64_t word, Record access, int other_thread) const {
    if (need_order(access.action(), access.action(), shadow_.is_shared)) {
      report(word, access, access.with_thread(other_thread));
    }
  }

 private:
  static Company company_of(Record a, Record b) {
    return a.warp() == b.warp() ? Company::kWarp : Company::kBlock;
  }

  bool ordered(Record past, Record access) const {
    return past.time() < settled_ || order_.ordered(past, access.thread());
  }

  /// Whether the reader may be one of several threads that all stored this value.
  bool may_have_joined(Record write, Record reader) const {
    return write.time() >= order_.block_start() && write.company() >= company_of(write, reader);
  }

  void add_second_reader(std::uint64_t word, Record access) const {
    Record& first = shadow_.words[word].read;
    const Company company = company_of(first, access);
    if (company > first.company() && first.action() == access.action() &&
        (first.bytes() & ~access.bytes()) == 0) {
      first = first.with_company(company);
      shadow_.words.set_second_reader(word, access);
    }
  }

  void check(std::uint64_t word, Record access, Record past) const {
    if ((past.bytes() & access.bytes()) != 0 && !ordered(past, access) &&
        need_order(past.action(), access.action(),
                   shadow_.is_shared && past.warp() == access.warp())) {
      report(word, access, past);
    }
  }

  void report(std::uint64_t word, Record access, Record past) const {
    const int byte = std::countr_zero(past.bytes() & access.bytes());
    reporter_.conflict(*shadow_.region, word * kWordBytes + byte, access, past);
  }

  const HappensBefore& order_;
  RaceReporter& reporter_;
  const RaceShadow& shadow_;
  Time settled_;  ///< Nothing older than this can race.
};

}  // namespace cudalab::emu
