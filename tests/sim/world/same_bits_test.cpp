#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstdlib>
#include <new>
#include <thread>

#include "support/extent.hpp"
#include "support/jumble.hpp"
#include "support/structures.hpp"

namespace {
std::atomic<std::size_t> allocations{0};
std::size_t failing_allocation = 0;  // its number; 0 for none

void* allocate(std::size_t size) { return std::malloc(std::max<std::size_t>(size, 1)); }
}  // namespace

void* operator new(std::size_t size) {
  if (void* memory = ++allocations == failing_allocation ? nullptr : allocate(size)) {
    return memory;
  }
  throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return allocate(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace invar2d::test {
namespace {

/// Two threads, one of which works backwards.
void from_both_ends(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::thread other([&] {
    for (std::size_t k = count; k > count / 2; --k) {
      task(k - 1);
    }
  });
  for (std::size_t k = 0; k < count / 2; ++k) {
    task(k);
  }
  other.join();
}

std::tuple<std::uint64_t, double, double, std::uint64_t> fingerprint(const World& world) {
  return {world.hash(), world.ledger().drift.energy, world.ledger().residual.angular_momentum,
          world.counters().impacts};
}

TEST(SameBits, WhateverTheOptions) {
  for (std::uint64_t seed = 0; seed < extent(20U, 2U); ++seed) {
    const auto play = [&](WorldOptions options) {
      Jumble jumble(seed, std::move(options));
      for (int step = 0; step < 150; ++step) {
        jumble.step();
      }
      return fingerprint(jumble.world);
    };
    const auto usual = play({});
    for (const BroadPhase way :
         {BroadPhase::brute, BroadPhase::grid, BroadPhase::sweep, BroadPhase::tree}) {
      EXPECT_EQ(play({.broad_phase = way}), usual) << seed;
    }
    EXPECT_EQ(play({.simd = false, .contact_events = false, .body_books = true}), usual) << seed;
  }
}

TEST(SameBits, OnAnyNumberOfThreads) {
  for (const bool falling : {false, true}) {
    const auto play = [&](WorldOptions options) {
      const double side = gas_side(12'000);
      World world(falling ? rough(walled(side, side, {-200, -200})) : walled(side, side),
                  std::move(options));
      add_gas(world, 12'000);
      run(world, extent(40, 12));
      return std::pair{fingerprint(world), world.counters().pair_checks};
    };
    EXPECT_EQ(play({.parallel_for = from_both_ends}), play({}));
  }
}

TEST(SameBits, OnAnyNumberOfThreadsAmongManyCrowds) {
  const auto play = [](WorldOptions options) {
    World world(rough(walled(500, 60, {0, -10})), std::move(options));
    for (int k = 0; k < 40; ++k) {
      const std::vector<BodyId> boxes = add_pyramid(world,
                                                    k == 35   ? 30
                                                    : k == 37 ? 3
                                                              : 9,
                                                    11.0 * k + (k > 35 ? 25 : 1));
      world.move(boxes.back(), {world.state(boxes.back()).position - Vec2(0.1, 0.2)});
    }
    run(world, extent(30, 4));
    return std::pair{fingerprint(world), world.counters().solver_rows};
  };
  EXPECT_EQ(play({.parallel_for = from_both_ends}), play({}));
}

TEST(SameBits, WhateverTheHostsRoundingMode) {
  const auto play = [](int mode) {
    Jumble jumble(3);
    std::fesetround(mode);
    for (int step = 0; step < 60; ++step) {
      jumble.world.step();
    }
    EXPECT_EQ(std::fegetround(), mode);
    std::fesetround(FE_TONEAREST);
    return jumble.world.hash();
  };
  EXPECT_EQ(play(FE_UPWARD), play(FE_TONEAREST));
}

TEST(Snapshots, RollingBackGivesTheSameFuture) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Jumble jumble(seed);
    World& world = jumble.world;
    run(world, 50);
    Snapshot snapshot;
    world.save(snapshot);
    const auto future = [&] {
      world.remove(world.bodies().back());
      world.spawn(disc(0.1, {6, 6}));
      run(world, 50);
      return fingerprint(world);
    };
    const auto first = future();
    world.restore(snapshot);
    EXPECT_EQ(future(), first) << seed;
  }
}

/// False if the steps need fewer allocations than the one that is to fail.
bool runs_out_of_memory(World& world, int steps, std::size_t failing) {
  failing_allocation = allocations + failing;
  try {
    for (int step = 0; step < steps; ++step) {
      world.step();
    }
  } catch (const std::bad_alloc&) {
    return true;
  }
  failing_allocation = 0;
  return false;
}

TEST(Snapshots, RestoringMendsAWorldWhoseStepWasCutShort) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Jumble jumble(seed);
    run(jumble.world, 20);
    Snapshot snapshot;
    jumble.world.save(snapshot);
    const auto future = [&](World& world) {
      world.restore(snapshot);
      run(world, 1);
      const std::size_t events = world.events().contacts.size();
      run(world, 2);
      return std::pair{fingerprint(world), events};
    };
    const auto usual = future(jumble.world);
    for (std::size_t failing = 1;; ++failing) {
      World world(jumble.world.def());
      world.restore(snapshot);
      if (!runs_out_of_memory(world, 3, failing)) {
        break;
      }
      ASSERT_EQ(future(world), usual) << seed << " " << failing;
    }
  }
}

TEST(Snapshots, OneThatWasMovedFromIsEmpty) {
  World world;
  std::vector<Snapshot> snapshots(1);
  world.save(snapshots[0]);
  Snapshot full = std::move(snapshots[0]);
  EXPECT_GT(full.size_in_bytes(), 0U);
  EXPECT_EQ(Snapshot(snapshots[0]).size_in_bytes(), 0U);
  full = snapshots[0];
  EXPECT_THROW(world.restore(full), Error);
  world.save(full);
  EXPECT_NO_THROW(world.restore(full));
}

TEST(Snapshots, SavingAndRestoringAUsedWorldAllocateNothing) {
  Jumble jumble(5);
  Snapshot snapshot;
  run(jumble.world, 50);
  jumble.world.save(snapshot);
  run(jumble.world, 50);
  const std::size_t before = allocations;
  jumble.world.restore(snapshot);
  jumble.world.save(snapshot);
  EXPECT_EQ(allocations, before);
}

TEST(Stepping, ASteadyStepAllocatesNothing) {
#ifndef NDEBUG
  GTEST_SKIP() << "a debug build validates the world after each step, which allocates";
#endif
  for (const bool rocks : {false, true}) {
    World world(rough(walled(gas_side(300), gas_side(300)), rocks ? 0.1 : 0, 1));
    add_gas(world, 300, rocks);
    Snapshot start;
    world.save(start);
    for (int rehearsal = 0; rehearsal < 3; ++rehearsal) {
      run(world, 201);
      world.restore(start);
    }
    const std::size_t before = allocations;
    for (int step = 0; step < 200; ++step) {
      world.step();
    }
    EXPECT_EQ(allocations, before);
  }
}

}  // namespace
}  // namespace invar2d::test
