#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <invar2d/world.hpp>

#include "world/stored_columns.hpp"

namespace invar2d {
namespace {

class StoredSnapshot : public testing::Test {
 protected:
  static WorldDef room() {
    return {.seed = 3,
            .boundary = Boundary::walls,
            .size = {10, 10},
            .gravity = {0, -10},
            .restitution = 0.2,
            .friction = 0.5};
  }

  /// Has polygons, a joint, resting contacts, free slots and a rule with shapes of its own.
  StoredSnapshot() {
    const BodyId crate =
        world.spawn({.name = "crate", .shape = Shape::box(2, 1), .position = {2, 0.5}});
    const BodyId bob = world.spawn(
        {.name = "bob",
         .shape = Shape::circle(0.3),
         .position = {8, 8},
         .material = {.restitution = 0.9},
         .damping = 0.1,
         .group = "bobs",
         .ignore = {"ghosts"},
         .split = {
             .mode = SplitMode::halves, .generations = 2, .child_shapes = {Shape::box(1, 2)}}});
    const BodyId gone = world.spawn({.name = "gone", .position = {5, 5}});
    world.add_joint({.a = bob, .anchor_b = Vec2{6, 8}});
    world.split(crate);
    world.remove(gone);
    run(world, 30);
  }

  static void run(World& any, int steps) {
    for (int step = 0; step < steps; ++step) {
      any.step();
    }
  }

  static Snapshot saved(const World& any) {
    Snapshot snapshot;
    any.save(snapshot);
    return snapshot;
  }

  [[nodiscard]] detail::StoredColumn columns() const {
    return detail::columns_from_bytes(saved(world).encode());
  }
  static Snapshot decoded(const detail::StoredColumn& root) {
    return Snapshot::decode(detail::columns_to_bytes(root));
  }

  static void collect(detail::StoredColumn& column, std::vector<std::uint64_t*>& words) {
    for (std::size_t k = 0; k < std::min<std::size_t>(column.words.size(), 4); ++k) {
      words.push_back(&column.words[k]);
    }
    for (auto& [name, part] : column.parts) {
      collect(*part, words);
    }
  }

  World world{room()};
};

TEST_F(StoredSnapshot, GivesAnotherWorldTheSameFuture) {
  const std::vector<std::uint8_t> bytes = saved(world).encode();
  World other(room());
  other.restore(Snapshot::decode(bytes));
  EXPECT_EQ(saved(other).encode(), bytes);
  for (World* any : {&world, &other}) {
    any->split(*any->find("bob"));
    any->spawn({.name = "late", .position = {5, 8}});
    run(*any, 60);
  }
  EXPECT_EQ(other.hash(), world.hash());
  EXPECT_EQ(other.ledger()[Account::friction].energy, world.ledger()[Account::friction].energy);
  EXPECT_EQ(other.group(*other.find("bob/1")), "bobs");
}

TEST_F(StoredSnapshot, RefusesChangedAndMissingBytes) {
  const std::vector<std::uint8_t> bytes = saved(world).encode();
  for (std::size_t place = 0; place < bytes.size(); place += 7) {
    std::vector<std::uint8_t> damaged = bytes;
    damaged[place] ^= 1U;
    ASSERT_THROW((void)Snapshot::decode(damaged), Error);
    ASSERT_THROW((void)Snapshot::decode(std::span(bytes).first(place)), Error);
  }
}

TEST_F(StoredSnapshot, OpensWithTheFieldsOfAnotherRevision) {
  detail::StoredColumn root = columns();
  root["sleep_timer"].words = {1, 2, 3};
  root.parts.erase("warm_starts");
  root.parts.erase("lever");
  root["joints"]["items"].parts.erase("tension");
  for (const Difference& difference : decoded(root).differences(saved(world))) {
    EXPECT_THAT(difference.field, testing::AnyOf("lever", "warm_starts.count", "joints.0.tension"));
  }
}

TEST_F(StoredSnapshot, RefusesWhatAStepCouldNotTrust) {
  const auto refuses = [&](const auto& damage) {
    detail::StoredColumn root = columns();
    damage(root);
    EXPECT_THROW(decoded(root), Error);
  };
  refuses([](auto& root) { root["joints"]["items"]["a"].words[0] = 999; });
  refuses([](auto& root) {
    root["joints"]["items"]["substeps"].words[0] = std::bit_cast<std::uint64_t>(1e9);
  });
  refuses([](auto& root) { root["touches"]["items"]["b"].words[0] = 999; });
  refuses([](auto& root) { root["free_slots"]["items"].words[0] = 3; });
  refuses([](auto& root) { root["spin"]["items"].words.pop_back(); });
  refuses([](auto& root) { root["x"]["count"].words[0] = std::uint64_t{1} << 40U; });
  refuses([](auto& root) { root["catalog"]["bodies"]["items"]["shape"]["polygon"].words[3] = 1; });
  refuses([](auto& root) { root.parts.erase("catalog"); });
}

TEST_F(StoredSnapshot, RefusesAMassThatNoBodyCouldHave) {
  for (const char* field : {"mass", "inertia"}) {
    for (const double value : {-1.0, HUGE_VAL, std::nan("")}) {
      detail::StoredColumn root = columns();
      root[field]["items"].words.at(world.find("bob")->index) = std::bit_cast<std::uint64_t>(value);
      EXPECT_THAT([&] { decoded(root); },
                  testing::ThrowsMessage<Error>(testing::HasSubstr("a mass or an inertia")))
          << field << " " << value;
    }
  }
}

TEST_F(StoredSnapshot, RefusesASlotThatHasNoBodyAndMoves) {
  const std::size_t free_slot = columns()["free_slots"]["items"].words.at(0);
  const std::size_t padding = columns()["x"]["items"].words.size() - 1;
  for (const char* field :
       {"x", "y", "angle", "vx", "vy", "spin", "radius", "thickness", "lever"}) {
    for (const std::size_t slot : {std::size_t{walls_id.index}, free_slot, padding}) {
      detail::StoredColumn root = columns();
      root[field]["items"].words.at(slot) = std::bit_cast<std::uint64_t>(1.0);
      EXPECT_THROW(decoded(root), Error) << field << " " << slot;
    }
  }
}

TEST_F(StoredSnapshot, AnyWrongValueIsRefusedOrCanBeStepped) {
  detail::StoredColumn root = columns();
  std::vector<std::uint64_t*> words;
  collect(root, words);
  int refused = 0;
  for (std::uint64_t* word : words) {
    for (const std::uint64_t wrong : {std::uint64_t{0}, *word + 1, ~std::uint64_t{0}}) {
      const std::uint64_t right = std::exchange(*word, wrong);
      try {
        world.restore(decoded(root));
        run(world, 2);
        ASSERT_LE(world.bodies().size(), 3);
      } catch (const Error&) {
        ++refused;
      }
      *word = right;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_F(StoredSnapshot, DifferencesNameTheBodyAndTheField) {
  const Snapshot before = saved(world);
  EXPECT_TRUE(before.differences(saved(world)).empty());
  const double speed = world.state(*world.find("bob")).velocity.y();
  world.tamper(*world.find("bob"), {.velocity = {0, 1}});
  const Difference first = before.differences(saved(world)).at(0);
  EXPECT_THAT(first, testing::FieldsAre("bob", "velocity.y", speed, speed + 1));
}

TEST_F(StoredSnapshot, DifferencesPairBodiesByName) {
  World fewer;
  World more;
  more.spawn({.name = "a", .position = {9, 9}});
  more.spawn({.name = "b"});
  fewer.spawn({.name = "b"});
  EXPECT_THAT(saved(fewer).differences(saved(more)),
              testing::ElementsAre(testing::FieldsAre("b", "id", 2, 3),
                                   testing::FieldsAre("a", "exists", 0, 1),
                                   testing::FieldsAre("", "slots", 3, 4)));
}

}  // namespace
}  // namespace invar2d
