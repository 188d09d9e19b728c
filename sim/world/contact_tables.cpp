#include "world/contact_tables.hpp"

#include <algorithm>
#include <iterator>

#include "world/substep.hpp"

namespace invar2d::detail {
namespace {

/// A pair of which a change has left neither dynamic stays in touch while it lies together.
void keep_frozen_touches(Engine& engine, const Scene& scene) {
  engine.some_frozen = false;
  for (PairTouch touch : engine.state.touches) {
    const auto [a, b] = std::pair{touch.a, touch.b};
    const bool is_sought =
        b < first_body_slot ? scene.bodies.is_dynamic(a) : may_touch(scene, a, b);
    if (touch.gone == 0 && !is_sought && !(touch.sensor != 0 && may_sense(scene, a, b)) &&
        !is_exempt(scene, a, b) && engine.contact_finder.lie_together(scene, touch.key())) {
      touch.impulse = {};
      engine.journal.passing_touches().push_back(touch);
      engine.some_frozen = true;
    }
  }
}

/// Puts `fresh` in the place of a part of a table, but for the part's settled entries. Both are
/// sorted, and have no pair in common.
template <class Pair>
void splice(const Bodies& bodies, std::vector<Pair>& table, std::span<const Pair> part,
            std::vector<Pair>& fresh) {
  const auto stays = [&](const Pair& pair) {
    return pair.gone == 0 && is_settled(bodies, pair.a, pair.b);
  };
  std::size_t unmerged = fresh.size();
  std::size_t place = unmerged + static_cast<std::size_t>(std::ranges::count_if(part, stays));
  fresh.resize(place);
  for (auto old = part.rbegin(); place != unmerged; ++old) {
    if (stays(*old)) {
      while (unmerged > 0 && fresh[unmerged - 1].key() > old->key()) {
        fresh[--place] = fresh[--unmerged];
      }
      fresh[--place] = *old;
    }
  }
  if (part.size() == table.size()) {
    table.swap(fresh);
    return;
  }
  const auto first = table.begin() + (part.data() - table.data());
  const auto common = static_cast<std::ptrdiff_t>(std::min(part.size(), fresh.size()));
  const auto middle = std::copy_n(fresh.begin(), common, first);
  table.insert(table.erase(middle, first + std::ssize(part)), fresh.begin() + common, fresh.end());
}

/// Costs only the stretch of the tables in which some pair is not settled.
void close_among_sleepers(Engine& engine) {
  State& state = engine.state;
  const Bodies& bodies = state.bodies;
  Sleep::Unsettled& unsettled = engine.sleep.unsettled();
  // Such as a pair that woke after the contacts were found.
  const auto lingers = [&](const auto& pair) {
    return pair.gone == 0 && !is_settled(bodies, pair.a, pair.b) &&
           engine.sleep.is_dormant(pair.a, pair.b);
  };
  std::ranges::copy_if(unsettled.keys.part_of(state.warm_starts),
                       std::back_inserter(engine.next_warm_starts), lingers);
  for (const PairTouch& touch : unsettled.keys.part_of(state.touches)) {
    const double depth = is_sensed(bodies, touch) ? 0 : touch.depth;
    if (lingers(touch)) {
      engine.journal.passing_touches().push_back(touch);
      state.deepest_overlap = std::max(state.deepest_overlap, depth);
    } else if (touch.gone == 0 && is_settled(bodies, touch.a, touch.b)) {
      unsettled.deepest_of_others = std::max(unsettled.deepest_of_others, depth);
    }
  }
  state.deepest_overlap = std::max(state.deepest_overlap, unsettled.deepest_of_others);
  engine.sleep.note_contacts_found();
  sort_warm_starts(engine.next_warm_starts);

  std::vector<PairTouch>& touches = engine.journal.gather_touches();
  KeyRange now;
  now.take_in(touches);
  now.take_in(engine.next_warm_starts);
  const KeyRange before = std::exchange(unsettled.keys, now);
  const KeyRange both{std::min(before.low, now.low), std::max(before.high, now.high)};
  engine.journal.tell_contacts(bodies, both.part_of(state.touches));
  splice(bodies, state.touches, both.part_of(state.touches), touches);
  splice(bodies, state.warm_starts, both.part_of(state.warm_starts), engine.next_warm_starts);
}

}  // namespace

void close_contacts(Engine& engine, const Scene& scene) {
  State& state = engine.state;
  if (engine.some_frozen) {
    keep_frozen_touches(engine, scene);
  }
  if (engine.setup.def.sleep) {
    close_among_sleepers(engine);
  } else {
    if (!engine.groups.groups().empty()) {
      sort_warm_starts(engine.next_warm_starts);
    }
    state.warm_starts.swap(engine.next_warm_starts);
    std::vector<PairTouch>& touches = engine.journal.gather_touches();
    engine.journal.tell_contacts(state.bodies, state.touches);
    state.touches.swap(touches);
  }
  // For the next step to write over, while it is in the cache.
  engine.carried.swap(engine.next_warm_starts);
  engine.journal.forget_contacts();
  engine.touch_index.invalidate();
  engine.warm_start_index.invalidate();
}

}  // namespace invar2d::detail
