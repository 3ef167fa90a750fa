#include "common/emulator/checks/access_record.h"
#include "common/emulator/checks/checkers.h"
#include "common/emulator/checks/fake_machine.h"
#include "common/harness/catch.h"

namespace cudalab::emu {
namespace {

using Kind = AllocationInfo::Kind;

TEST_CASE("a race names both threads, once") {
  FakeMachine m(make_race_checker);
  const Region& global = m.create(Kind::kDevice);
  m.launch();
  m.store(global, {.site = 1, .thread = 33, .offset = 8, .bytes = 8});
  m.next_block();
  m.load(global, {.site = 2, .thread = 4, .offset = 14, .bytes = 2});
  m.load(global, {.site = 2, .thread = 5, .offset = 8});
  REQUIRE(m.lines() == "2:1:99");
  CHECK(m.findings[0].kind == FindingKind::kRace);
  CHECK(m.findings[0].message ==
        "thread 4 of block 1 reads byte 14, and thread 33 of block 0 writes it, with nothing to "
        "order the two");
  CHECK(m.findings[0].related[0].role == "the other access");
  CHECK(m.findings[0].related[1].role == "allocated");
}

TEST_CASE("barriers and warp syncs order shared memory") {
  FakeMachine m(make_race_checker);
  const Region& shared = m.create(Kind::kShared);
  m.launch();
  SECTION("a read after a write") {
    m.store(shared, {.site = 1});
    m.load(shared, {.site = 2, .thread = 32});
    CHECK(m.lines() == "2:1");
  }
  SECTION("a write after a read") {
    m.load(shared, {.site = 1, .thread = 32});
    m.store(shared, {.site = 2});
    CHECK(m.lines() == "2:1");
  }
  SECTION("a write after very many reads") {
    m.load(shared, {.site = 1, .thread = 32});
    for (int i = 0; i < 40000; ++i) m.load(shared, {.site = 3, .offset = 4});
    m.store(shared, {.site = 2});
    CHECK(m.lines() == "2:1");
  }
  SECTION("barriers between") {
    m.store(shared, {.site = 1});
    m.checker->barrier();
    m.load(shared, {.site = 2, .thread = 32});
    m.checker->barrier();
    m.store(shared, {.site = 3});
    CHECK(m.lines().empty());
  }
  SECTION("each block has its own") {
    m.store(shared, {.site = 1});
    m.load(shared, {.site = 2, .thread = 32, .offset = 4});
    m.next_block();
    m.store(shared, {.site = 3, .thread = 64, .bytes = 8});
    CHECK(m.lines().empty());
  }
  SECTION("the writer read first, and so did its neighbour") {
    m.load(shared, {.site = 1, .threads = 32});
    m.load(shared, {.site = 2, .threads = 32, .offset = 4});
    m.store(shared, {.site = 3, .threads = 32});
    CHECK(m.lines() == "3:2");
  }
  SECTION("volatile does not put lanes in lockstep") {
    m.store(shared, {.site = 1, .is_volatile = true});
    m.load(shared, {.site = 2, .thread = 1, .is_volatile = true});
    CHECK(m.lines() == "2:1");
  }
  SECTION("volatile between warps is a flag") {
    m.store(shared, {.site = 1, .is_volatile = true});
    m.load(shared, {.site = 2, .thread = 32, .is_volatile = true});
    CHECK(m.lines().empty());
  }
  SECTION("a warp sync orders its own warp only") {
    m.store(shared, {.site = 1});
    m.checker->warp_synced(0, kAllLanes);
    m.checker->warp_synced(1, kAllLanes);
    m.load(shared, {.site = 2, .thread = 1});
    m.load(shared, {.site = 3, .thread = 32});
    CHECK(m.lines() == "3:1");
  }
  SECTION("a warp sync does not hide a reader in another warp") {
    m.load(shared, {.site = 1, .threads = 32, .stride = 0});
    m.load(shared, {.site = 2, .thread = 32});
    m.checker->warp_synced(0, kAllLanes);
    m.store(shared, {.site = 3});
    CHECK(m.lines() == "3:2");
  }
  SECTION("partial syncs chain") {
    m.store(shared, {.site = 1});
    m.checker->warp_synced(0, 0b0011);
    m.checker->warp_synced(0, 0b0110);
    m.load(shared, {.site = 2, .thread = 2});
    m.load(shared, {.site = 3, .thread = 3});
    CHECK(m.lines() == "3:1");
  }
  SECTION("bytes of one word are apart") {
    m.store(shared, {.site = 1, .threads = 32, .stride = 1, .bytes = 1});
    m.load(shared, {.site = 2, .threads = 32, .stride = 1, .bytes = 1});
    m.store(shared, {.site = 3, .threads = 32, .stride = 1, .bytes = 1});
    CHECK(m.lines().empty());
  }
  SECTION("lanes of one store collide") {
    m.store(shared, {.site = 1, .threads = 2, .stride = 0});
    CHECK(m.lines() == "1:1");
  }
  SECTION("a zero that matches the garbage is still a write") {
    m.store(shared, {.site = 1, .value = 0});
    m.load(shared, {.site = 2, .thread = 32});
    CHECK(m.lines() == "2:1");
  }
}

TEST_CASE("stores that change nothing are no race") {
  FakeMachine m(make_race_checker);
  const Region& global = m.create(Kind::kDevice);
  m.launch();
  SECTION("everyone sets a flag and reads it") {
    for (int block = 0; block < 2; ++block) {
      m.store(global, {.site = 1, .threads = 32, .stride = 0, .value = 1});
      m.store(global, {.site = 1, .thread = 32, .threads = 32, .stride = 0, .value = 1});
      m.load(global, {.site = 2, .thread = 32, .threads = 32, .stride = 0});
      m.next_block();
    }
    CHECK(m.lines().empty());
  }
  SECTION("a reader that did not store") {
    m.store(global, {.site = 1, .threads = 32, .stride = 0, .value = 1});
    m.load(global, {.site = 2, .thread = 32});
    CHECK(m.lines() == "2:1:99");
  }
  SECTION("a value is written back while others read it") {
    m.store(global, {.site = 1, .value = 7});
    m.launch();
    m.load(global, {.site = 2, .thread = 32});
    m.store(global, {.site = 3, .value = 7});
    m.next_block();
    m.load(global, {.site = 2});
    CHECK(m.lines().empty());
  }
}

TEST_CASE("atomics and fences") {
  FakeMachine m(make_race_checker);
  const Region& global = m.create(Kind::kDevice);
  m.launch();
  SECTION("atomics do not race with each other") {
    m.atomic(global, {.site = 1, .threads = 32, .stride = 0, .accumulates = true});
    m.next_block();
    m.atomic(global, {.site = 2});
    m.load(global, {.site = 3, .thread = 32, .is_volatile = true});
    CHECK(m.lines().empty());
  }
  SECTION("a look before atomicMax") {
    m.load(global, {.site = 1});
    m.atomic(global, {.site = 2});
    m.next_block();
    m.load(global, {.site = 1});
    m.atomic(global, {.site = 2});
    CHECK(m.lines().empty());
  }
  SECTION("a look at a growing sum") {
    m.atomic(global, {.site = 1, .accumulates = true});
    m.load(global, {.site = 2, .thread = 32});
    CHECK(m.lines() == "2:1:99");
  }
  SECTION("one thread clears the sum that all add to") {
    m.store(global, {.site = 1});
    m.atomic(global, {.site = 2, .accumulates = true});
    m.next_block();
    m.atomic(global, {.site = 2, .accumulates = true});
    CHECK(m.lines() == "2:1:99");
  }
  SECTION("an earlier block's read outlives later ones") {
    m.load(global, {.site = 1});
    m.next_block();
    m.load(global, {.site = 2});
    m.checker->barrier();
    m.store(global, {.site = 3});
    CHECK(m.lines() == "3:1:99");
  }
  SECTION("the last block gathers") {
    m.store(global, {.site = 1, .thread = 32});
    m.checker->barrier();
    m.checker->fence(0, 1);
    m.atomic(global, {.site = 2, .offset = 4, .accumulates = true});
    m.next_block();
    m.atomic(global, {.site = 2, .offset = 4, .accumulates = true});
    m.checker->barrier();
    m.load(global, {.site = 3, .thread = 64});
    m.store(global, {.site = 4, .offset = 4});
    CHECK(m.lines().empty());
  }
  SECTION("a fence before the write") {
    m.checker->fence(0, 1);
    m.store(global, {.site = 1});
    m.atomic(global, {.site = 2, .offset = 4});
    m.next_block();
    m.atomic(global, {.site = 2, .offset = 4});
    m.load(global, {.site = 3});
    CHECK(m.lines() == "3:1:99");
  }
  SECTION("a fence by another warp") {
    m.store(global, {.site = 1, .thread = 32});
    m.checker->fence(0, 1);
    m.next_block();
    m.atomic(global, {.site = 2, .offset = 4});
    m.load(global, {.site = 3});
    CHECK(m.lines() == "3:1:99");
  }
  SECTION("a fence that nobody waits for") {
    m.store(global, {.site = 1});
    m.checker->fence(0, 1);
    m.next_block();
    m.load(global, {.site = 3});
    CHECK(m.lines() == "3:1:99");
  }
  SECTION("a spin lock") {
    for (const int thread : {0, 1, 32, 0}) {
      m.atomic(global, {.site = 1, .thread = thread, .offset = 4});
      m.load(global, {.site = 2, .thread = thread});
      m.store(global, {.site = 3, .thread = thread});
      m.checker->fence(thread / kLanes, bit(thread % kLanes));
    }
    CHECK(m.lines().empty());
  }
  SECTION("an atomic before the fence hears nothing") {
    m.atomic(global, {.site = 1, .thread = 32, .offset = 4});
    m.store(global, {.site = 2});
    m.checker->fence(0, 1);
    m.load(global, {.site = 3, .thread = 32});
    CHECK(m.lines() == "3:2:99");
  }
}

TEST_CASE("work in different streams needs an order") {
  FakeMachine m(make_race_checker);
  const Region& global = m.create(Kind::kDevice);
  m.launch();
  m.store(global, {.site = 1});
  m.load(global, {.site = 2, .offset = 4});

  SECTION("ordered") {
    m.launch();
    m.store(global, {.site = 3, .thread = 32, .bytes = 8});
    m.copy(nullptr, &global, 0, 8);
    CHECK(m.lines().empty());
  }
  SECTION("two launches") {
    m.launch({1});
    m.load(global, {.site = 3});
    CHECK(m.findings.at(0).kind == FindingKind::kUnsynchronized);
    CHECK(m.lines() == "3:1:99");
  }
  SECTION("a launch between them that was waited for") {
    m.launch({1});
    m.store(global, {.site = 3, .offset = 8});
    m.launch({1});
    m.load(global, {.site = 4, .offset = 8});
    CHECK(m.lines().empty());
  }
  SECTION("a copy of what a launch writes") {
    m.copy(nullptr, &global, 0, 8, {1});
    CHECK(m.lines() == "102:1:99");
  }
  SECTION("a copy of what a launch reads") {
    m.copy(nullptr, &global, 4, 4, {1});
    CHECK(m.lines().empty());
  }
  SECTION("a copy over what a launch reads") {
    m.copy(&global, nullptr, 4, 4, {1});
    CHECK(m.lines() == "102:2:99");
  }
  SECTION("a launch beside a copy") {
    m.copy(&global, nullptr, 16, 16);
    m.launch({2});
    m.load(global, {.site = 3, .offset = 12});
    m.load(global, {.site = 3, .offset = 32});
    m.load(global, {.site = 4, .offset = 28});
    CHECK(m.lines() == "4:102:99");
  }
  SECTION("two copies") {
    m.copy(&global, nullptr, 16, 16);
    m.copy(nullptr, &global, 0, 16, {2});
    m.copy(nullptr, &global, 0, 17, {2, 3});
    CHECK(m.lines() == "104:102:99");
  }
}

TEST_CASE("races are still found after the clock runs out") {
  FakeMachine m(make_race_checker);
  const Region& global = m.create(Kind::kDevice);
  m.launch();
  m.store(global, {.site = 1});
  Listener& checker = *m.checker;
  for (Time tick = 0; tick < kLastTime; ++tick) checker.barrier();
  m.load(global, {.site = 2, .thread = 32});
  m.store(global, {.site = 3});
  CHECK(m.lines() == "3:2:99");
}

}  // namespace
}  // namespace cudalab::emu
