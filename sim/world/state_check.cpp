#include "world/state_check.hpp"

#include <algorithm>
#include <cmath>

#include "joints/joint_kind.hpp"
#include "math/require.hpp"
#include "world/fields.hpp"
#include "world/lifetime.hpp"

namespace invar2d::detail {
namespace {

void require_stored(bool holds, const char* problem) {
  require(holds, "the snapshot is damaged: ", problem);
}

void check_columns(const State& state) {
  const Bodies& bodies = state.bodies;
  require_stored(bodies.count >= first_body_slot && bodies.count <= bodies.padded_count() &&
                     bodies.padded_count() % column_padding == 0 &&
                     state.catalog->entries.size() == bodies.count,
                 "the number of bodies is wrong");
  for_each_field(
      [&](Field field, const auto& member) {
        if constexpr (requires { member.front() + 0; }) {
          require_stored(
              field.kind != Field::Kind::body_column || member.size() == bodies.padded_count(),
              "a field has the wrong number of bodies");
        }
      },
      state);
}

/// Vector loops take every slot for a body, and count on the zeros of one that is not.
bool is_inert(const Bodies& bodies, std::uint32_t slot) {
  return bodies.position(slot) == V2{} && bodies.angle[slot] == 0 &&
         bodies.velocity(slot) == V2{} && bodies.spin[slot] == 0 && bodies.radius[slot] == 0 &&
         bodies.lever[slot] == 0 && bodies.gravity_scale[slot] == 0 &&
         (slot == tiles_slot ? bodies.thickness[slot] >= 0 : bodies.thickness[slot] == 0);
}

void check_stored_body(const State& state, std::uint32_t body) {
  const Bodies& bodies = state.bodies;
  const bool alive = bodies.has(body, flag::alive);
  require_stored(alive == (body < bodies.count && state.catalog->entries[body].traits != nullptr),
                 "a body and its description disagree");
  require_stored(bodies.is_dynamic(body) || (bodies.mass[body] == 0 && bodies.inertia[body] == 0),
                 "a body that is not dynamic has a mass");
  require_stored(bodies.mass[body] >= 0 && std::isfinite(bodies.mass[body]) &&
                     bodies.inertia[body] >= 0 && std::isfinite(bodies.inertia[body]),
                 "a mass or an inertia is negative, or is not finite");
  require_stored((alive && body >= first_body_slot) || is_inert(bodies, body),
                 "a slot without a body has a place, a motion or a size");
  if (body < first_body_slot) {
    require_stored(
        (bodies.flags[body] & ~flag::particular) == flag::alive && bodies.generation[body] == 1 &&
            (bodies.features[body] &
             ~(body == tiles_slot ? feature::part_materials | feature::one_way | feature::lines
                                  : 0)) == 0,
        "the walls or the tiles are missing");
    return;
  }
  if (!alive) {
    require_stored(bodies.flags[body] == 0 && bodies.features[body] == 0, "a free slot is in use");
    return;
  }
  require_stored((bodies.flags[body] & flag::moves) != flag::moves, "a body is of two types");
  require_stored(bodies.has(body, flag::polygon) == (state.catalog->polygon(body) != nullptr) &&
                     bodies.radius[body] == state.catalog->entries[body].shape.radius() &&
                     bodies.thickness[body] > 0 && std::isfinite(bodies.thickness[body]) &&
                     bodies.lever[body] >= 0 && std::isfinite(bodies.lever[body]),
                 "a body and its shape disagree");
  require_stored(bodies.features[body] == features_of(state.catalog->entries[body]) &&
                     !(bodies.is_dynamic(body) && bodies.uses(body, feature::lines)),
                 "a body and its description disagree");
  require_stored(in_bounds(state.catalog->traits(body)),
                 "a body's material or rule is out of range");
}

void check_births(const State& state) {
  const Bodies& bodies = state.bodies;
  std::vector<std::uint64_t> births;
  for (std::uint32_t body = 0; body < bodies.count; ++body) {
    if (bodies.has(body, flag::alive)) {
      births.push_back(bodies.birth[body]);
    }
  }
  require_stored(births[0] == 0 &&
                     (bodies.in_birth_order == 0 || std::is_sorted(births.begin(), births.end())),
                 "the bodies are out of order");
  for (const Joint& joint : state.joints) {
    if (joint.alive != 0) {
      births.push_back(joint.birth);
    }
  }
  std::sort(births.begin(), births.end());
  require_stored(births.back() < bodies.births &&
                     std::adjacent_find(births.begin(), births.end()) == births.end(),
                 "two bodies or joints are of one age");
}

/// Each sleeper must follow exactly one, so that they form rings.
void check_statuses(const Bodies& bodies) {
  constexpr unsigned lasting = status::asleep | status::crowded | status::thronged |
                               status::jolted | status::crushed | status::jammed;
  std::vector<bool> follows(bodies.padded_count());
  for (std::uint32_t body = 0; body < bodies.padded_count(); ++body) {
    require_stored((bodies.status[body] & ~(bodies.is_dynamic(body) ? lasting : 0)) == 0,
                   "a body is in no known state");
    const std::uint32_t next = bodies.next_sleeper[body];
    if (!bodies.is(body, status::asleep)) {
      require_stored(next == 0, "a body that is awake is part of a sleeping island");
      continue;
    }
    require_stored(next < bodies.count && bodies.is(next, status::asleep) && !follows[next] &&
                       bodies.motion(body) == Motion{},
                   "a sleeping island is broken, or moves");
    follows[next] = true;
  }
}

void check_forces(const State& state) {
  const Bodies& bodies = state.bodies;
  for (std::size_t k = 0; k < state.forces.size(); ++k) {
    const std::uint32_t body = state.forces[k].body;
    require_stored(body >= first_body_slot && body < bodies.count &&
                       bodies.has(body, flag::alive) && bodies.force_entry[body] == k + 1,
                   "a force acts on no body");
  }
  const auto without = std::count(bodies.force_entry.begin(), bodies.force_entry.end(), 0U);
  require_stored(without + state.forces.size() == bodies.padded_count(),
                 "a body's force is missing");
}

/// The list must have each of the slots that are not in use, once.
template <class InUse>
void check_free_list(std::vector<std::uint32_t> listed, std::size_t slots, const InUse& in_use) {
  std::vector<std::uint32_t> free;
  for (std::uint32_t slot = 0; slot < slots; ++slot) {
    if (!in_use(slot)) {
      free.push_back(slot);
    }
  }
  std::sort(listed.begin(), listed.end());
  require_stored(listed == free, "a list of free slots is wrong");
}

void check_stored_pair(const Bodies& bodies, std::uint64_t key) {
  const auto exists = [&](std::uint32_t body) {
    return body < bodies.count && bodies.has(body, flag::alive);
  };
  require_stored(exists(first_of(key)) && exists(second_of(key)) && first_of(key) != second_of(key),
                 "a contact or a joint names a body that is not there");
}

template <class Pair, class Key>
void check_stored_pairs(const Bodies& bodies, const std::vector<Pair>& pairs, const Key& key_of) {
  std::uint64_t previous = 0;
  for (const Pair& pair : pairs) {
    if constexpr (requires { pair.gone; }) {
      require_stored(std::max(pair.a, pair.b) < bodies.count, "a contact names no slot");
      if (pair.gone == 0) {
        check_stored_pair(bodies, key_of(pair));
      }
    } else {
      check_stored_pair(bodies, key_of(pair));
    }
    require_stored(previous <= key_of(pair), "the contacts are out of order");
    previous = key_of(pair);
  }
}

void check_law_memory(const State& state) {
  const LawMemory& memory = state.laws;
  const auto is_slot = [&](std::uint32_t body) { return body < state.bodies.count; };
  const auto is_pair = [&](const WatchedOverlap& pair) {
    return is_slot(pair.a) && is_slot(pair.b);
  };
  require_stored(
      (memory.energies.empty() || memory.energies.size() == state.bodies.count) &&
          std::ranges::all_of(memory.placed, is_slot) &&
          std::ranges::all_of(memory.overlaps, is_pair) &&
          std::ranges::all_of(memory.open_joints,
                              [&](std::uint32_t joint) { return joint < state.joints.size(); }),
      "the laws remember a body or a joint that never was");
}

}  // namespace

void check_state(const State& state) {
  const Bodies& bodies = state.bodies;
  check_columns(state);
  for (std::uint32_t body = 0; body < bodies.padded_count(); ++body) {
    check_stored_body(state, body);
  }
  check_free_list(bodies.free_slots, bodies.count,
                  [&](std::uint32_t slot) { return bodies.has(slot, flag::alive); });

  check_births(state);
  check_statuses(bodies);
  check_forces(state);
  check_law_memory(state);

  for (const Joint& joint : state.joints) {
    if (joint.alive == 0) {
      continue;
    }
    check_stored_pair(bodies, pair_key(joint.a, joint.b));
    require_stored(joint.type() <= JointType::target && joint.a >= first_body_slot &&
                       (!joint.has_spring() || kind_of(joint.type()).sprung != nullptr) &&
                       (joint.limited == 0 || joint.low <= joint.high) && joint.strength >= 0,
                   "a joint is of no known kind");
    require_stored(joint.substeps >= 0 && joint.substeps <= most_substeps,
                   "a joint asks for too many substeps");
    require_stored(!bodies.is_dynamic(joint.a) || !bodies.is_dynamic(joint.b) ||
                       bodies.is(joint.a, status::asleep) == bodies.is(joint.b, status::asleep),
                   "a joint holds a sleeping body to one that is awake");
  }
  check_free_list(state.free_joints, state.joints.size(),
                  [&](std::uint32_t slot) { return state.joints[slot].alive != 0; });

  const auto key_of = [](const auto& pair) { return pair.key(); };
  require_stored(state.joint_user_data.size() == state.joints.size(),
                 "a field has the wrong number of joints");
  check_stored_pairs(bodies, state.touches, key_of);
  for (const PairTouch& touch : state.touches) {
    const auto parts_of = [&](std::uint32_t body) {
      return state.catalog->entries[body].shape.parts().size();
    };
    require_stored(
        touch.gone != 0 || (touch.part_a <= parts_of(touch.a) && touch.part_b <= parts_of(touch.b)),
        "a contact names a part that is not there");
  }
  check_stored_pairs(bodies, state.warm_starts, key_of);
  check_stored_pairs(bodies, state.entangled, [](std::uint64_t key) { return key; });
  require_stored(state.books.pending_accounts >> account_names.size() == 0,
                 "it books to no known account");
}

}  // namespace invar2d::detail
