#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <invar2d/world.hpp>
#include <limits>
#include <set>

#include "model/trait_table.hpp"
#include "world/stored_columns.hpp"

namespace invar2d {
namespace {

// Each gives a value that is in every trait's bounds, and is no trait's default.
void alter_trait(double& number) { number = 0.375; }
void alter_trait(bool& flag) { flag = true; }
void alter_trait(Vec2& direction) { direction = {0, 2}; }
void alter_trait(std::optional<double>& number) { number = 0.375; }
void alter_trait(std::optional<std::uint32_t>& number) { number = 3; }
void alter_trait(SplitMode& mode) { mode = SplitMode::halves; }
void alter_trait(std::string& group) { group = "red"; }
void alter_trait(std::vector<std::string>& groups) { groups = {"red"}; }
void alter_trait(std::vector<Shape>& shapes) { shapes = {Shape::box(1, 2)}; }

/// Not dynamic, so that its mass is a trait too.
World world_of_one(BodyDef def) {
  def.type = BodyType::kinematic;
  World world;
  world.spawn(def);
  return world;
}

std::vector<std::uint8_t> stored_bytes_of(const World& world) {
  Snapshot snapshot;
  world.save(snapshot);
  return snapshot.encode();
}

TEST(BodyTraits, EachChangesTheHashAndSurvivesStoringAndDescribing) {
  std::set<std::uint64_t> hashes{world_of_one({}).hash()};
  detail::for_each_trait([&](const auto& row) {
    BodyDef def;
    alter_trait(row.in(def));
    const World world = world_of_one(def);
    EXPECT_TRUE(hashes.insert(world.hash()).second) << row.name;
    World restored;
    restored.restore(Snapshot::decode(stored_bytes_of(world)));
    EXPECT_EQ(world_of_one(restored.describe(restored.bodies()[0])).hash(), world.hash())
        << row.name;
  });
}

TEST(BodyTraits, NoNumberMayBeInfiniteAndTheRefusalNamesIt) {
  detail::for_each_trait([]<class Owner, class Value>(const detail::Trait<Owner, Value>& row) {
    if constexpr (std::same_as<Value, double> || std::same_as<Value, std::optional<double>>) {
      BodyDef def;
      row.in(def) = std::numeric_limits<double>::infinity();
      EXPECT_THAT([&] { world_of_one(def); }, testing::ThrowsMessage<Error>(testing::StartsWith(
                                                  std::string(row.name) + " must be finite")));
    }
  });
}

TEST(BodyTraits, AStoredValueOutOfBoundsIsRefused) {
  const auto decodes = [](const char* column, std::uint64_t word) {
    detail::StoredColumn root = detail::columns_from_bytes(stored_bytes_of(world_of_one({})));
    root["catalog"]["kinds"]["items"]["split"][column].words.back() = word;
    static_cast<void>(Snapshot::decode(detail::columns_to_bytes(root)));
  };
  EXPECT_NO_THROW(decodes("spin_factor", std::bit_cast<std::uint64_t>(-1.0)));
  EXPECT_THROW(decodes("scale", std::bit_cast<std::uint64_t>(-1.0)), Error);
  EXPECT_THROW(decodes("mode", 5), Error);
}

}  // namespace
}  // namespace invar2d
