#include "laws/overlaps.hpp"

#include "laws/one_way_law.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail::laws {
namespace {

// These are shares of a pair's thickness.
/// Less is the slop of any contact.
constexpr double noticed_depth = 0.02;
/// A large world does not watch less, while the pair is on the move.
constexpr double shallow_depth = 0.25;
/// From here a probe may be inside, and a large world looks at a pair at once.
constexpr double alarming_depth = 0.5;
/// The value of the law follows a depth up by this much in a step, so a brief one counts for
/// little.
constexpr double rise_per_step = 0.05;
/// A squeezed body is as deep in something else, and that does not pass. So the value is at once
/// this many times the depth, and reaches its limit where a crushable body is crushed.
constexpr double squeezed_weight = 2;
/// A pair that goes no farther in a step is at rest.
constexpr double resting_travel = 0.005;
/// Then its depth counts for this many times as much, but the value follows that far more slowly.
constexpr double resting_weight = 5;
constexpr double rise_per_step_at_rest = 0.01;

/// The value of the law a step later, for a depth over the thickness.
double lasting_after(double lasting, double depth, bool rests) {
  return std::max(std::min(depth, lasting + rise_per_step),
                  rests ? std::min(resting_weight * depth, lasting + rise_per_step_at_rest) : 0);
}

/// By the velocities that the step has left them.
bool is_on_the_move(const Subject& subject, std::uint32_t a, std::uint32_t b) {
  const double speed = size_of(subject.bodies.velocity(a)) + size_of(subject.bodies.velocity(b));
  return speed * subject.def.dt > 2 * resting_travel * subject.thickness(a, b);
}

/// No point of a solid goes farther.
double travel_along(std::span<const Knot> path, const Solid& solid) {
  double travel = 0;
  for (std::size_t k = 1; k < path.size(); ++k) {
    travel += size_of(path[k].position - path[k - 1].position) +
              (solid.is_disc() ? 0 : solid.radius() * std::abs(path[k].angle - path[k - 1].angle));
  }
  return travel;
}

Frame frame_at(std::span<const Knot> path, const Solid& solid, double time) {
  std::size_t next = path.size() - 1;
  while (next > 1 && path[next - 1].time > time) {
    --next;
  }
  const Knot& from = path[next - 1];
  const Knot& to = path[next];
  const double back = time < to.time ? (to.time - time) / (to.time - from.time) : 0;
  return {to.position + back * (from.position - to.position),
          solid.turns() ? rotation_of(to.angle + back * (from.angle - to.angle)) : Rotation{}};
}

/// How far a body reaches from its centroid in a direction, at the most.
double extent_of(const Shape& shape, Rotation rotation, V2 outward) {
  constexpr std::size_t few_corners = 16;
  const Polygon* polygon = ShapeAccess::polygon(shape);
  if (polygon == nullptr || polygon->outline.empty() || polygon->outline.size() > few_corners) {
    return shape.radius();
  }
  const V2 own = unrotate(rotation, outward);
  double farthest = -endless;
  for (const V2 corner : polygon->outline) {
    farthest = std::max(farthest, dot(own, corner));
  }
  return farthest + polygon->skin;
}

/// Two bodies overlap by no more than their shadows do, on any line. This tries the line between
/// them, and the normal of their contact if they have one.
bool is_shallower(double depth, const Subject& subject, std::uint64_t key, const Frame& a,
                  const Frame& b, const PairTouch* touch) {
  const V2 offset = b.origin - a.origin;
  const auto is_shown_by = [&](V2 line) {
    const V2 direction = line / length(line);
    const auto& entries = subject.catalog->entries;
    return extent_of(entries[first_of(key)].shape, a.rotation, direction) +
               extent_of(entries[second_of(key)].shape, b.rotation, -direction) <
           dot(direction, offset) + depth;
  };
  return (touch != nullptr && is_shown_by(touch->normal)) || is_shown_by(offset);
}

bool are_discs(const Bodies& bodies, std::uint32_t a, std::uint32_t b) {
  return !bodies.has(a, flag::polygon) && !bodies.has(b, flag::polygon);
}

/// Whether a pair is clearly apart, or in a shallow contact and on the move. A large world leaves
/// that to its next turn.
bool is_passing(Inquiry& inquiry, std::uint64_t key) {
  const Subject& subject = inquiry.subject;
  const Replay& replay = inquiry.replay;
  const Bodies& bodies = subject.bodies;
  const std::uint32_t a = first_of(key);
  const std::uint32_t b = second_of(key);
  if (b < first_body_slot || subject.wraps()) {
    return false;
  }
  const double thickness = subject.thickness(a, b);
  const bool moves = is_on_the_move(subject, a, b);
  if (are_discs(bodies, a, b)) {
    const auto depth_at = [&](V2 offset) {
      return (bodies.radius[a] + bodies.radius[b] - length(offset)) / thickness;
    };
    const auto have_just_met = [&] {
      return replay.find(a) == nullptr && replay.find(b) == nullptr &&
             depth_at(replay.free_start(b).position - replay.free_start(a).position) < 0;
    };
    const double depth = depth_at(bodies.position(b) - bodies.position(a));
    return depth < noticed_depth || (depth < shallow_depth && moves &&
                                     (have_just_met() || inquiry.touches.between(a, b) != nullptr));
  }
  const PairTouch* touch = inquiry.touches.between(a, b);
  const double depth = (moves && touch != nullptr ? shallow_depth : noticed_depth) * thickness;
  const auto [turn_a, turn_b] = rotations_of(bodies.angle[a], bodies.angle[b]);
  return is_shallower(depth, subject, key, {bodies.position(a), turn_a},
                      {bodies.position(b), turn_b}, touch);
}

/// An outline is three loads away from its body, and each is fetched in its turn.
void drop_passing(Inquiry& inquiry, std::vector<std::uint64_t>& keys) {
  const auto& entries = inquiry.subject.catalog->entries;
  const auto shapes_at = [&](std::size_t place) {
    const std::uint64_t key = keys[std::min(place, keys.size() - 1)];
    return std::array{&entries[first_of(key)].shape, &entries[second_of(key)].shape};
  };
  std::size_t kept = 0;
  for (std::size_t k = 0; k < keys.size(); ++k) {
    for (std::size_t side = 0; side < 2 && inquiry.witnessed.some_turned; ++side) {
      prefetch_line(shapes_at(k + 6)[side]);
      if (const Polygon* polygon = ShapeAccess::polygon(*shapes_at(k + 4)[side])) {
        prefetch_line(&polygon->outline);
        prefetch_line(&polygon->skin);
      }
      if (const Polygon* polygon = ShapeAccess::polygon(*shapes_at(k + 2)[side])) {
        prefetch_bytes(polygon->outline.data(), 128);
      }
    }
    if (!is_passing(inquiry, keys[k])) {
      keys[kept++] = keys[k];
    }
  }
  keys.resize(kept);
}

}  // namespace

struct Overlaps::Pair {
  Pair(Overlaps& overlaps, std::uint64_t key, bool swept, std::uint16_t tile_kind = 0)
      : a(first_of(key)),
        b(second_of(key)),
        solid_a(overlaps.inquiry_.solid_of(a)),
        solid_b(overlaps.inquiry_.solid_of(b, tile_kind)),
        path_a(overlaps.paths_[0]),
        path_b(overlaps.paths_[1]),
        touch(overlaps.inquiry_.touches.between(a, b)),
        thickness(overlaps.inquiry_.subject.thickness(a, b)) {
    const Bodies& bodies = overlaps.inquiry_.subject.bodies;
    for (const std::uint32_t body : {a, b}) {
      std::vector<Knot>& path = body == a ? path_a : path_b;
      if (swept) {
        overlaps.inquiry_.replay.find_path(body, path);
      } else {
        path.assign(2, {0, bodies.position(body), bodies.angle[body]});
      }
    }
    travel = travel_along(path_a, solid_a) + travel_along(path_b, solid_b);
  }

  std::uint32_t a;
  std::uint32_t b;
  Solid solid_a;
  Solid solid_b;
  std::vector<Knot>& path_a;
  std::vector<Knot>& path_b;
  const PairTouch* touch;
  double thickness;
  double travel = 0;  ///< of both together
};

/// Calls `visit(shift)` for each image of b that comes near a. The tiles are all their own images.
template <class Visit>
void Overlaps::for_each_image(const Pair& pair, const Visit& visit) {
  constexpr int most_laps = 8;
  const Subject& subject = inquiry_.subject;
  if (!subject.wraps() || pair.b < first_body_slot) {
    visit(V2{});
    return;
  }
  const V2 size = subject.size();
  const Box a = bounds_along(pair.path_a, pair.solid_a.radius());
  const Box b = bounds_along(pair.path_b, pair.solid_b.radius());
  const V2 first{std::ceil((a.low.x - b.high.x) / size.x),
                 std::ceil((a.low.y - b.high.y) / size.y)};
  for (int up = 0; up < most_laps && (first.y + up) * size.y + b.low.y <= a.high.y; ++up) {
    for (int across = 0; across < most_laps && (first.x + across) * size.x + b.low.x <= a.high.x;
         ++across) {
      visit(V2{(first.x + across) * size.x, (first.y + up) * size.y});
    }
  }
}

/// A depth that is not worth noticing may come out as any other such.
double Overlaps::depth_at(const Pair& pair, V2 shift, double time) {
  const PlacedSolid a{pair.solid_a, frame_at(pair.path_a, pair.solid_a, time)};
  PlacedSolid b{pair.solid_b, frame_at(pair.path_b, pair.solid_b, time)};
  b.frame.origin += shift;
  if (pair.b >= first_body_slot && !(a.solid.is_disc() && b.solid.is_disc()) &&
      is_shallower(noticed_depth * pair.thickness, inquiry_.subject, pair_key(pair.a, pair.b),
                   a.frame, b.frame, pair.touch)) {
    return 0;
  }
  return overlap_depth(a, b, crossings_) - blur_of(size_of(a.frame.origin));
}

void Overlaps::restart() {
  search_.forget_sleepers();
  screen_.forget_all();
}

void Overlaps::excuse_placed() {
  const Subject& subject = inquiry_.subject;
  std::vector<WatchedOverlap>& overlaps = subject.memory.overlaps;
  std::erase_if(overlaps, [&](const WatchedOverlap& each) {
    return !subject.bodies.has(each.a, flag::alive) || !subject.bodies.has(each.b, flag::alive);
  });
  if (!subject.memory.placed.empty()) {
    search_.keys.clear();
    search_.find_near(subject.memory.placed);
    std::erase_if(overlaps, [&](const WatchedOverlap& each) {
      return search_.was_wanted(each.a) || search_.was_wanted(each.b);
    });
    search_.sort_keys();
    for (const std::uint64_t key : search_.keys) {
      if (!are_solid(subject, first_of(key), second_of(key)) ||
          has_one_way_body(subject, first_of(key), second_of(key))) {
        continue;
      }
      const Pair pair(*this, key, false);
      double depth = 0;
      for_each_image(pair, [&](V2 shift) { depth = std::max(depth, depth_at(pair, shift, 0)); });
      if (depth > noticed_depth * pair.thickness) {
        overlaps.push_back({pair.a, pair.b, 0, depth});
      }
    }
    std::ranges::sort(overlaps, {}, &WatchedOverlap::key);
  }
  excused_depths_.clear();
  for (const WatchedOverlap& each : overlaps) {
    for (const std::uint32_t body : {each.a, each.b}) {
      if (each.excused > 0 && subject.bodies.is_dynamic(body)) {
        excused_depths_.resize(subject.bodies.count);
        excused_depths_[body] = std::max(excused_depths_[body], each.excused);
        inquiry_.excused.push_back(body);
      }
    }
  }
}

/// A body that is pushed out of one thing may be pushed as deep into another.
double Overlaps::excused_depth(std::uint32_t body) const {
  return excused_depths_.empty() ? 0 : excused_depths_[body];
}

/// Between its searches, a large world takes the engine's word for a depth that is excused, or that
/// can add nothing to the failures of this step. Then this brings `watched` up to date, and returns
/// that depth over the thickness.
std::optional<double> Overlaps::take_depth_on_trust(WatchedOverlap& watched) {
  const Subject& subject = inquiry_.subject;
  const std::uint32_t a = watched.a;
  const std::uint32_t b = watched.b;
  const double worst = inquiry_.findings[Law::penetration].value;
  const bool has_failed = worst > law_limits[Law::penetration];
  if (inquiry_.searches() || !(watched.excused > 0 || has_failed) || is_squeezed(watched) ||
      inquiry_.is_crushed(a) || inquiry_.is_crushed(b)) {
    return {};
  }
  const PairTouch* touch = inquiry_.touches.between(a, b);
  const double thickness = subject.thickness(a, b);
  if (touch == nullptr || !(touch->depth > 2 * noticed_depth * thickness)) {
    return {};
  }
  const double unexcused = unexcused_depth(a, b, touch->depth) / thickness;
  const double lasting = lasting_after(watched.lasting, unexcused, !is_on_the_move(subject, a, b));
  if (!(lasting <= (has_failed ? worst : 0))) {
    return {};
  }
  watched.lasting = lasting;
  return touch->depth / thickness;
}

bool Overlaps::is_squeezed(const WatchedOverlap& pair) const {
  return std::ranges::count(inquiry_.squeezed, pair.key()) > 0;
}

bool Overlaps::may_have_tunnelled(std::uint32_t a, std::uint32_t b, const WatchedOverlap& earlier) {
  return inquiry_.checks_all ||
         (!has_tunnelled() && (earlier.probe != 0 || screen_.may_enter(a, b)));
}

double Overlaps::unexcused_depth(std::uint32_t a, std::uint32_t b, double depth) const {
  return std::max(depth - excused_depth(a) - excused_depth(b), 0.0);
}

void Overlaps::judge_depth(const Pair& pair, double depth, WatchedOverlap& watched) {
  const double unexcused = unexcused_depth(pair.a, pair.b, depth) / pair.thickness;
  const bool rests = pair.travel < resting_travel * pair.thickness;
  watched.lasting = lasting_after(watched.lasting, unexcused, rests);
  if (is_squeezed(watched)) {
    watched.lasting = std::max(watched.lasting, squeezed_weight * unexcused);
  }
  inquiry_.findings.note(rests ? Clause::rests_deep : Clause::sunk_in, watched.lasting,
                         {pair.a, pair.b, depth, pair.thickness});
}

/// The engine looks for contacts in the middle of a substep, before it moves anything there.
void Overlaps::check_contact_found(const Pair& pair, double depth, V2 shift) {
  const double unexcused = unexcused_depth(pair.a, pair.b, depth) / pair.thickness;
  const double deep = 2.5 * noticed_depth * pair.thickness;
  if (unexcused * pair.thickness > deep && pair.touch == nullptr &&
      depth_at(pair, shift, 0) > deep &&
      depth_at(pair, shift, 0.499 * inquiry_.subject.def.dt) > deep) {
    inquiry_.findings.note(Clause::no_contact, 1 + unexcused,
                           {pair.a, pair.b, depth, pair.thickness});
  }
}

void Overlaps::check_one_way(const Pair& pair, bool of_a, V2 side) {
  const Subject& subject = inquiry_.subject;
  for_each_image(pair, [&](V2 shift) {
    const auto depth = [&](double time, V2 moved) {
      PlacedSolid a{pair.solid_a, frame_at(pair.path_a, pair.solid_a, time)};
      PlacedSolid b{pair.solid_b, frame_at(pair.path_b, pair.solid_b, time)};
      const PlacedSolid& ledge = of_a ? a : b;
      const V2 up =
          rotate(ledge.solid.is_disc() ? rotation_of(subject.bodies.angle[of_a ? pair.a : pair.b])
                                       : ledge.frame.rotation,
                 side);
      b.frame.origin += shift;
      (of_a ? b : a).frame.origin += moved.x * up + moved.y * perp(up);
      return overlap_depth(a, b, crossings_);
    };

    if (enters_from_stopping_side(depth, subject.def.dt, pair.travel, pair.thickness)) {
      inquiry_.findings.note(Clause::passed_one_way, 1,
                             {of_a ? pair.b : pair.a, of_a ? pair.a : pair.b});
    }
  });
}

/// Bodies may lie in what is one-way, and pass through it. But one that comes from its stopping
/// side must get a contact. True if that is all that there is to the pair.
bool Overlaps::examine_one_way(std::uint64_t key) {
  const Subject& subject = inquiry_.subject;
  const std::uint32_t a = first_of(key);
  const std::uint32_t b = second_of(key);
  const V2 of_a = declared_one_way(subject, {a}, b);
  const V2 of_b = declared_one_way(subject, {b}, a);
  const std::size_t kinds =
      b == tiles_slot && inquiry_.has_one_way_tiles ? subject.def.tiles->kinds.size() : 0;
  const bool is_lone = (of_a == V2{}) != (of_b == V2{});
  if ((is_lone || kinds > 0) && inquiry_.touches.between(a, b) == nullptr &&
      !std::ranges::binary_search(subject.entangled, key)) {
    if (is_lone) {
      check_one_way(Pair(*this, key, true), of_a != V2{}, of_a + of_b);
    }
    for (std::size_t kind = 1; kind <= kinds; ++kind) {
      const auto number = static_cast<std::uint16_t>(kind);
      if (const V2 side = declared_one_way(subject, {b, number}, a); side != V2{}) {
        check_one_way(Pair(*this, key, true, number), false, side);
      }
    }
  }
  return of_a != V2{} || of_b != V2{};
}

void Overlaps::examine(std::uint64_t key, const WatchedOverlap& earlier, bool trusts_depth) {
  const Subject& subject = inquiry_.subject;
  if (!are_solid(subject, first_of(key), second_of(key)) || examine_one_way(key)) {
    return;
  }
  Pair pair(*this, key, true);
  WatchedOverlap watched{pair.a, pair.b, earlier.lasting, earlier.excused};
  // Fragments that were born in each other pass through each other until they part.
  const bool entangled = std::ranges::binary_search(subject.entangled, key);
  const bool is_meant = entangled || inquiry_.is_crushed(pair.a) || inquiry_.is_crushed(pair.b);
  const bool is_excused =
      is_meant || excused_depth(pair.a) + excused_depth(pair.b) > alarming_depth * pair.thickness ||
      earlier.excused > 0;
  double deepest = 0;
  V2 deepest_shift;
  for_each_image(pair, [&](V2 shift) {
    const double depth = trusts_depth ? endless : depth_at(pair, shift, subject.def.dt);
    if (depth > deepest) {
      deepest = depth;
      deepest_shift = shift;
    }
    if (!is_excused && std::max(depth, 0.0) + pair.travel > 0.9 * pair.thickness &&
        (trusts_depth || may_have_tunnelled(pair.a, pair.b, earlier))) {
      tunnelling_.check({pair.a, pair.solid_a, pair.path_a},
                        {pair.b, pair.solid_b, pair.path_b, shift}, earlier, watched);
    }
  });
  if (trusts_depth) {
    next_.push_back(watched);
    return;
  }
  // So far that was the thickness of the thinnest parts.
  if (deepest > noticed_depth * pair.thickness && pair.touch != nullptr &&
      subject.bodies.either_uses(pair.a, pair.b, feature::compound)) {
    pair.thickness =
        thickness_between(subject, {pair.a, pair.touch->part_a}, {pair.b, pair.touch->part_b});
  }
  if (deepest <= noticed_depth * pair.thickness) {
    return;
  }
  if (is_meant) {
    watched.excused = deepest;
  } else {
    judge_depth(pair, deepest, watched);
    // Otherwise a push may have been folded into a path.
    if (inquiry_.searches() || earlier.key() == key) {
      check_contact_found(pair, deepest, deepest_shift);
    }
    // Nor does it watch what could neither fail nor be the worst so far.
    const double shallow =
        std::clamp(subject.memory.worst[static_cast<std::size_t>(Law::penetration)], shallow_depth,
                   alarming_depth);
    if (!inquiry_.checks_all && watched.excused == 0 &&
        std::max(deepest / pair.thickness, watched.lasting) < shallow &&
        pair.travel >= resting_travel * pair.thickness) {
      return;
    }
  }
  next_.push_back(watched);
}

/// Such a pair must still have lain in each other as the step began.
void Overlaps::check_entangled() {
  for (const std::uint64_t key : inquiry_.subject.entangled) {
    const Pair pair(*this, key, true);
    const V2 apart =
        inquiry_.subject.short_way(pair.path_b.front().position - pair.path_a.front().position);
    const double reach = pair.solid_a.radius() + pair.solid_b.radius();
    inquiry_.findings.note(Clause::stays_entangled, length(apart) > 1.01 * reach ? 1 : 0,
                           {pair.a, pair.b});
  }
}

/// A corner can cut across a body and be clear of it again. Of discs only a fast one can, and
/// no sleeper.
void Overlaps::list_deep_contacts() {
  const Subject& subject = inquiry_.subject;
  const double alarming = alarming_depth * inquiry_.witnessed.thinnest;
  const Bodies& bodies = subject.bodies;
  for (auto next = subject.touches.begin(); next != subject.touches.end();) {
    const PairTouch& touch = *next++;
    prefetch_ahead(touch);
    if (subject.def.sleep && bodies.is(touch.a, status::asleep)) {
      const auto awake =
          std::find_if(bodies.status.begin() + touch.a, bodies.status.end(),
                       [](std::uint8_t each) { return (each & status::asleep) == 0; });
      next = std::ranges::lower_bound(
          next, subject.touches.end(), awake - bodies.status.begin(), {},
          [](const PairTouch& each) { return static_cast<std::ptrdiff_t>(each.a); });
    } else if (touch.depth > alarming &&
               touch.depth > alarming_depth * subject.thickness(touch.a, touch.b) &&
               !(are_discs(subject.bodies, touch.a, touch.b) &&
                 is_passing(inquiry_, touch.key()))) {
      search_.keys.push_back(touch.key());
    }
  }
}

/// Those that have not been examined in this step.
void Overlaps::examine_crossing(std::span<const std::uint32_t> fast) {
  search_.keys.clear();
  search_.find_crossing(fast);
  search_.sort_keys();
  const std::size_t sorted = next_.size();
  for (const std::uint64_t key : search_.keys) {
    if (!std::ranges::binary_search(examined_, key)) {
      examine(key, {}, false);
    }
  }
  if (next_.size() > sorted) {
    std::ranges::sort(next_, {}, &WatchedOverlap::key);
  }
}

void Overlaps::look_at(std::uint64_t key, const WatchedOverlap& earlier) {
  examined_.push_back(key);
  WatchedOverlap told = earlier;
  told.a = first_of(key);
  told.b = second_of(key);
  const std::optional<double> depth = take_depth_on_trust(told);
  if (!depth) {
    examine(key, earlier, false);
  } else if (told.excused == 0 && may_have_tunnelled(told.a, told.b, told)) {
    examine(key, told, true);
  } else if (told.excused > 0 || *depth >= alarming_depth ||
             !is_on_the_move(inquiry_.subject, told.a, told.b)) {
    next_.push_back({told.a, told.b, told.lasting, told.excused});
  }
}

void Overlaps::check(std::span<const std::uint32_t> fast) {
  const Subject& subject = inquiry_.subject;
  std::vector<WatchedOverlap>& overlaps = subject.memory.overlaps;
  search_.keys.clear();
  if (inquiry_.searches()) {
    check_entangled();
  }
  if (inquiry_.checks_all) {
    search_.find_all(true);
  } else {
    if (inquiry_.searches()) {
      search_.find_restless();
    }
    drop_passing(inquiry_, search_.keys);
    list_deep_contacts();
    search_.keys.insert(search_.keys.end(), inquiry_.squeezed.begin(), inquiry_.squeezed.end());
  }
  search_.sort_keys();
  stream_in(subject.catalog->entries, 2 * overlaps.size());
  next_.clear();
  examined_.clear();
  auto watched = overlaps.begin();
  for (auto found = search_.keys.begin();
       found != search_.keys.end() || watched != overlaps.end();) {
    if (watched == overlaps.end() || (found != search_.keys.end() && *found < watched->key())) {
      look_at(*found++, {});
    } else {
      found += found != search_.keys.end() && *found == watched->key() ? 1 : 0;
      look_at(watched->key(), *watched);
      ++watched;
    }
  }
  if (!inquiry_.checks_all && !fast.empty() && !has_tunnelled()) {
    examine_crossing(fast);
  }
  overlaps.swap(next_);
}

}  // namespace invar2d::detail::laws
