#include <algorithm>
#include <bit>
#include <invar2d/snapshot.hpp>
#include <map>
#include <string_view>

#include "math/require.hpp"
#include "world/fields.hpp"

namespace invar2d::detail {
namespace {

/// Walls are never listed, so their slot can stand for "no partner".
constexpr std::uint32_t unpaired = walls_slot;

template <class Number>
bool same_bits(Number a, Number b) {
  if constexpr (std::is_floating_point_v<Number>) {
    return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
  } else {
    return a == b;
  }
}

/// As a scenario or a check names it.
std::string shown_name(std::string_view column) {
  constexpr std::array<std::array<std::string_view, 2>, 5> names{
      {{"x", "position.x"},
       {"y", "position.y"},
       {"vx", "velocity.x"},
       {"vy", "velocity.y"},
       {"signature", "hash_of_shape_and_keys"}}};
  const auto found =
      std::find_if(names.begin(), names.end(), [&](const auto& name) { return name[0] == column; });
  return std::string(found == names.end() ? column : (*found)[1]);
}

/// One body more makes all after it younger, which would only bury it.
bool tells_age(Field field) {
  return std::string_view(field.name).find("birth") != std::string_view::npos;
}

bool holds_body(const State& state, std::uint32_t slot) {
  return slot < state.bodies.count && state.bodies.has(slot, flag::alive);
}

std::string body_label(const State& state, std::uint32_t slot) {
  const std::string& name = state.catalog->entries[slot].name;
  return name.empty() ? "#" + std::to_string(slot) : name;
}

/// For each slot of `a`, its body's slot in `b`. Names count first, so that one body more does not
/// make all after it differ.
std::vector<std::uint32_t> pair_bodies(const State& a, const State& b) {
  std::vector<std::uint32_t> partners(a.bodies.count, unpaired);
  std::map<std::string, std::uint32_t> left_in_b;
  for (std::uint32_t slot = first_body_slot; slot < b.bodies.count; ++slot) {
    if (!holds_body(b, slot)) {
      continue;
    }
    if (holds_body(a, slot) && body_label(a, slot) == body_label(b, slot)) {
      partners[slot] = slot;
    } else {
      left_in_b.emplace(body_label(b, slot), slot);
    }
  }
  for (const bool by_name : {true, false}) {
    for (std::uint32_t slot = first_body_slot; slot < a.bodies.count; ++slot) {
      if (partners[slot] != unpaired || !holds_body(a, slot) || !(by_name || holds_body(b, slot))) {
        continue;
      }
      const auto found = left_in_b.find(body_label(by_name ? a : b, slot));
      if (found != left_in_b.end()) {
        partners[slot] = found->second;
        left_in_b.erase(found);
      }
    }
  }
  return partners;
}

void compare_body(const State& a, std::uint32_t slot_a, const State& b, std::uint32_t slot_b,
                  std::vector<Difference>& found) {
  const auto compare = [&](std::string_view field, auto value_a, auto value_b) {
    if (!same_bits(value_a, value_b)) {
      found.push_back({body_label(a, slot_a), shown_name(field), static_cast<double>(value_a),
                       static_cast<double>(value_b)});
    }
  };
  for_each_field(
      [&](Field field, const auto& column_a, const auto& column_b) {
        if constexpr (requires { column_a.front() + 0; }) {
          if (field.kind == Field::Kind::body_column && !tells_age(field)) {
            compare(field.name, column_a[slot_a], column_b[slot_b]);
          }
        }
      },
      a, b);
  compare("id", slot_a, slot_b);
}

void compare_bodies(const State& a, const State& b, std::vector<Difference>& found) {
  const std::vector<std::uint32_t> partners = pair_bodies(a, b);
  std::vector<bool> paired_in_b(b.bodies.count);
  for (std::uint32_t slot = first_body_slot; slot < a.bodies.count; ++slot) {
    paired_in_b[partners[slot]] = true;
    if (partners[slot] != unpaired) {
      compare_body(a, slot, b, partners[slot], found);
    } else if (holds_body(a, slot)) {
      found.push_back({body_label(a, slot), "exists", 1, 0});
    } else if (slot < b.bodies.count && !holds_body(b, slot)) {
      compare_body(a, slot, b, slot, found);
    }
  }
  for (std::uint32_t slot = first_body_slot; slot < b.bodies.count; ++slot) {
    if (holds_body(b, slot) && !paired_in_b[slot]) {
      found.push_back({body_label(b, slot), "exists", 0, 1});
    }
  }
}

template <class Value>
void compare_values(const std::string& path, const Value& a, const Value& b,
                    std::vector<Difference>& found) {
  if constexpr (std::is_arithmetic_v<Value>) {
    if (!same_bits(a, b)) {
      found.push_back({"", path, static_cast<double>(a), static_cast<double>(b)});
    }
  } else if constexpr (requires { a.size(); }) {
    compare_values(path + ".count", a.size(), b.size(), found);
    for (std::size_t k = 0; a.size() == b.size() && k < a.size(); ++k) {
      compare_values(path + "." + std::to_string(k), a[k], b[k], found);
    }
  } else if constexpr (!requires { a.get(); }) {
    for_each_member(
        [&](const char* name, const auto& member_a, const auto& member_b) {
          compare_values(path + "." + name, member_a, member_b, found);
        },
        a, b);
  }
}

}  // namespace
}  // namespace invar2d::detail

namespace invar2d {

std::vector<Difference> Snapshot::differences(const Snapshot& other) const {
  using namespace detail;
  require(state_ && state_->catalog && other.state_ && other.state_->catalog,
          "a snapshot is empty");
  std::vector<Difference> found;
  compare_bodies(*state_, *other.state_, found);
  const bool bodies_differ = !found.empty();
  for_each_field(
      [&](Field field, const auto& a, const auto& b) {
        // Contacts follow from the bodies, and would only bury them.
        const bool is_contacts = requires { a.front().key(); };
        if (tells_age(field)
                ? !bodies_differ
                : field.kind == Field::Kind::physics && !(is_contacts && bodies_differ)) {
          compare_values(field.name, a, b, found);
        }
      },
      *state_, *other.state_);
  return found;
}

}  // namespace invar2d
