#include "collide/neighbours.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "collide/contact.hpp"
#include "math/lanes.hpp"

namespace invar2d::detail {
namespace {

/// A new range for one body costs about as much as this many bodies do in a rebuild. In a large
/// world its search misses the cache.
std::size_t escape_cost_among(std::size_t boxes) { return boxes > 300'000 ? 25 : 10; }

/// Bounds are wider than their body by more than any contact margin.
constexpr double bounds_factor = 1.001 + speculative_share;

/// Boxes end here, and one that reaches this edge stands for all beyond it.
constexpr double float_edge = 1e38F;

/// Rounds outward by more than a float's error. A NaN goes to the edge.
float float_below(double value) {
  const double below = value - (0x1p-22 * std::abs(value) + 1e-37);
  return static_cast<float>(below > -float_edge ? std::min(below, float_edge) : -float_edge);
}
float float_above(double value) { return -float_below(-value); }

Box box_around(V2 low, V2 high) {
  return {float_below(low.x), float_below(low.y), float_above(high.x), float_above(high.y)};
}

inline bool is_inside(const Box& box, const Box& room) {
  return box.low_x > room.low_x && box.low_y > room.low_y && box.high_x < room.high_x &&
         box.high_y < room.high_y;
}

/// An interval on a circle, moved so that it starts within [0, size).
struct Arc {
  double low = 0;
  double high = 0;
  bool crosses_seam = false;
};

Arc arc_of(double low, double high, double size) {
  if (!(high - low < size)) {
    return {0, size, false};
  }
  const double laps = low >= 0 && low < size ? 0 : size * std::floor(low / size);
  return {low - laps, high - laps, high - laps >= size};
}

/// A point amid most bodies, so that floats resolve them wherever the world is.
V2 middle_of(const Bodies& bodies) {
  std::array<double, 5> x{};
  std::array<double, 5> y{};
  for (std::size_t k = 0; k < x.size(); ++k) {
    const std::size_t body = first_body_slot + k * (bodies.count - first_body_slot) / x.size();
    if (body < bodies.count && std::isfinite(bodies.x[body] + bodies.y[body])) {
      x[k] = bodies.x[body];
      y[k] = bodies.y[body];
    }
  }
  std::sort(x.begin(), x.end());
  std::sort(y.begin(), y.end());
  return {x[2], y[2]};
}

}  // namespace

void sort_uniquely(std::vector<std::uint32_t>& bodies) {
  std::sort(bodies.begin(), bodies.end());
  bodies.erase(std::unique(bodies.begin(), bodies.end()), bodies.end());
}

Neighbours::Neighbours(const Setup& setup, const Bodies& bodies, BroadPhase kind,
                       Counters& counters)
    : setup_(setup), bodies_(bodies), counters_(counters) {
  if (kind != BroadPhase::brute) {
    index_ = make_box_index(kind);
    late_index_ = make_box_index(kind);
  }
}

BroadPhase Neighbours::kind() const { return exhaustive() ? BroadPhase::brute : index_->kind(); }

void Neighbours::note_move(std::uint32_t body) {
  moved_.push_back(body);
  // A world that is changed but never stepped must not grow.
  if (moved_.size() > 2 * built_.owners.size()) {
    moved_.clear();
    invalidate();
  }
}

template <class Visit>
void Neighbours::for_each_image_of(const Box& box, const Visit& visit) const {
  if (!setup_.wraps || is_inside(box, inside_)) {
    visit(box);
    return;
  }
  const Arc across = arc_of(box.low_x, box.high_x, setup_.size.x);
  const Arc up = arc_of(box.low_y, box.high_y, setup_.size.y);
  for (int row = 0; row <= static_cast<int>(up.crosses_seam); ++row) {
    for (int column = 0; column <= static_cast<int>(across.crosses_seam); ++column) {
      const V2 back{column * setup_.size.x, row * setup_.size.y};
      visit(box_around(V2{across.low, up.low} - back, V2{across.high, up.high} - back));
    }
  }
}

/// Ranges lead by the time that a typical body takes to go about its radius, and leave room on
/// all sides for a change of course.
void Neighbours::choose_skin(const Bodies& bodies, double dt) {
  constexpr std::uint32_t samples = 32;
  double speed = 0;
  double smallness = 0;
  double count = 0;
  for (std::uint32_t body = first_body_slot; body < bodies.count;
       body += 1 + bodies.count / samples) {
    if (bodies.has(body, flag::moves)) {
      speed += length(bodies.velocity(body));
      smallness += 1 / bodies.radius[body];
      ++count;
    }
  }
  // By the harmonic mean, as a drum among its load says nothing of that.
  const double radius = count * count / smallness;
  // In a dense crowd the lists would cost more to read than to make anew.
  const std::size_t pairs_each = valid_ ? built_pairs_ / bodies.count : 0;
  tightness_ = !valid_ ? 1 : std::clamp(tightness_ * (pairs_each > 10 ? 1.25 : 0.9), 1.0, 6.0);
  lead_time_ = 0;
  longest_lead_ = skin_ = 0;
  if (speed > 0 && std::isfinite(speed)) {
    lead_time_ = std::clamp(0.7 * radius / speed, dt, 32 * dt);
    longest_lead_ = float_above(4 * radius / count);
    skin_ = float_above(std::min(1.1 * speed * lead_time_, 2 * radius) / (count * tightness_));
  }
}

Box Neighbours::give_range(const Bodies& bodies, std::uint32_t body, V2 from, V2 to) {
  const V2 start = from - ranges_.origin;
  const V2 end = to - ranges_.origin;
  const double size = (std::abs(start.x) + std::abs(start.y)) + (std::abs(end.x) + std::abs(end.y));
  const double radius = bodies.radius[body];
  const double skin = skin_ + 0.1 * radius;
  const double reach = bounds_factor * radius;
  const auto span = [&](double first, double last, double velocity) {
    const double longest = longest_lead_;
    const double lead = last + std::max(std::min(velocity * lead_time_, longest), -longest);
    return V2{std::min(std::min(first, last), lead) - skin,
              std::max(std::max(first, last), lead) + skin};
  };
  const V2 x = span(start.x, end.x, bodies.velocity_x[body]);
  const V2 y = span(start.y, end.y, bodies.velocity_y[body]);
  // More than all rounding to floats; where they cannot hold the numbers, the careful way.
  const double blur = 0x1p-22 * ((size + reach) + (skin + longest_lead_)) + 1e-37;
  const auto widened = [&](double by) {
    return blur < 1e30 ? Box{static_cast<float>(x.x - by), static_cast<float>(y.x - by),
                             static_cast<float>(x.y + by), static_cast<float>(y.y + by)}
                       : box_around({x.x - by, y.x - by}, {x.y + by, y.y + by});
  };
  const Box range = widened(blur);
  ranges_.low_x[body] = range.low_x;
  ranges_.low_y[body] = range.low_y;
  ranges_.high_x[body] = range.high_x;
  ranges_.high_y[body] = range.high_y;
  return widened(reach + 3 * blur);
}

/// A slot that never moves has no range to leave. A fixed polygon gets its tight bounds.
Box Neighbours::pin(const Scene& scene, std::uint32_t body) {
  constexpr float infinite = std::numeric_limits<float>::infinity();
  ranges_.low_x[body] = ranges_.low_y[body] = -infinite;
  ranges_.high_x[body] = ranges_.high_y[body] = infinite;
  const Region bounds = bounds_of(scene, body);
  return box_around(bounds.low - ranges_.origin, bounds.high - ranges_.origin);
}

inline bool Neighbours::nears_a_wall(const Bodies& bodies, std::uint32_t body,
                                     const Box& box) const {
  return setup_.walled && !is_inside(box, inside_) && bodies.is_dynamic(body);
}

void Neighbours::add(Proxies& proxies, const Bodies& bodies, std::uint32_t body, const Box& box) {
  for_each_image_of(box, [&](const Box& image) {
    proxies.boxes.push_back(image);
    proxies.owners.push_back(body);
  });
  if (nears_a_wall(bodies, body, box)) {
    by_walls_.push_back(body);
  }
}

/// The limbs of a ragdoll are all near each other, and pass through each other.
void Neighbours::drop_kin(const Scene& scene) {
  clans_.assign(scene.bodies.count, 0);
  for (std::uint32_t body = first_body_slot; body < scene.bodies.count; ++body) {
    if (scene.bodies.has(body, flag::particular) && ignores_its_group(scene.catalog.traits(body))) {
      clans_[body] = scene.catalog.traits(body).group_key;
    }
  }
  std::size_t kept = 0;
  for (const IndexPair pair : pairs_) {
    pairs_[kept] = pair;
    kept += static_cast<unsigned>(clans_[pair.a] != clans_[pair.b]) |
            static_cast<unsigned>(clans_[pair.a] == 0);
  }
  pairs_.resize(kept);
}

void Neighbours::rebuild(const Scene& scene, const Destinations& ahead, double dt,
                         const Tasks& tasks) {
  const Bodies& bodies = scene.bodies;
  ranges_.origin = setup_.wraps ? V2{} : middle_of(bodies);
  for (auto* column : {&ranges_.low_x, &ranges_.low_y, &ranges_.high_x, &ranges_.high_y}) {
    column->resize(bodies.padded_count());
  }
  for (Proxies* proxies : {&built_, &late_}) {
    proxies->boxes.clear();
    proxies->owners.clear();
  }
  by_walls_.clear();
  clans_.clear();
  choose_skin(bodies, dt);
  inside_ = {float_above(-ranges_.origin.x), float_above(-ranges_.origin.y),
             float_below(setup_.size.x - ranges_.origin.x),
             float_below(setup_.size.y - ranges_.origin.y)};
  // Mostly the boxes are those of all slots in turn, which saves copying them one by one.
  const bool in_turn = !setup_.wraps && bodies.free_slots.empty();
  std::vector<Box>& boxes = in_turn ? built_.boxes : new_boxes_;
  boxes.resize(bodies.count - first_body_slot);
  tasks.for_chunks(bodies.padded_count(), bodies_per_chunk,
                   [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
                     for (auto body = static_cast<std::uint32_t>(begin); body < end; ++body) {
                       const Box box = bodies.has(body, flag::moves)
                                           ? give_range(bodies, body, bodies.position(body),
                                                        ahead.position(body))
                                           : pin(scene, body);
                       if (body - first_body_slot < boxes.size()) {
                         boxes[body - first_body_slot] = box;
                       }
                     }
                   });
  if (in_turn) {
    built_.owners.resize(boxes.size());
    std::iota(built_.owners.begin(), built_.owners.end(), first_body_slot);
  }
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    const Box& box = boxes[body - first_body_slot];
    if (!in_turn && bodies.has(body, flag::alive)) {
      add(built_, bodies, body, box);
    } else if (in_turn && nears_a_wall(bodies, body, box)) {
      by_walls_.push_back(body);
    }
  }
  index_->build(built_.boxes, tasks);
  counters_.pair_checks += index_->find_pairs(pairs_, tasks);
  tasks.for_chunks(pairs_.size(), 4 * bodies_per_chunk,
                   [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
                     for (IndexPair& pair : std::span(pairs_).subspan(begin, end - begin)) {
                       pair = in_turn
                                  ? IndexPair{pair.a + first_body_slot, pair.b + first_body_slot}
                                  : IndexPair{built_.owners[pair.a], built_.owners[pair.b]};
                     }
                   });
  if (scene.census.clannish > 1) {
    drop_kin(scene);
  }
  if (setup_.wraps || scene.census.fixed_bodies > 1) {
    std::erase_if(pairs_, [&](const IndexPair& pair) {
      return pair.a == pair.b ||
             !(bodies.has(pair.a, flag::moves) || bodies.has(pair.b, flag::moves));
    });
  }
  built_pairs_ = pairs_.size();
  late_indexed_ = age_ = shelved_ = 0;
  valid_ = true;
}

void Neighbours::shelve_settled() {
  const auto end =
      std::partition(pairs_.begin() + static_cast<std::ptrdiff_t>(shelved_), pairs_.end(),
                     [&](const IndexPair& pair) { return is_settled(bodies_, pair.a, pair.b); });
  shelved_ = static_cast<std::size_t>(end - pairs_.begin());
}

/// Latecomers are searched one by one until there are enough to be worth an index.
void Neighbours::index_latecomers() {
  const std::size_t loose = late_.boxes.size() - late_indexed_;
  if (loose > 48 && loose * loose > 16 * late_indexed_) {
    late_index_->build(late_.boxes, Tasks{});
    late_indexed_ = late_.boxes.size();
  }
}

/// For the bodies that just got the first of `new_boxes_`.
void Neighbours::pair_up(std::span<const std::uint32_t> escaped, const Tasks& tasks) {
  constexpr std::size_t searches_per_chunk = 128;
  const std::size_t chunks = Tasks::chunks(escaped.size(), searches_per_chunk);
  searchers_.resize(std::max(searchers_.size(), chunks));
  tasks.for_chunks(escaped.size(), searches_per_chunk,
                   [&](std::size_t chunk, std::size_t begin, std::size_t end) {
                     Searcher& own = searchers_[chunk];
                     own.pairs.clear();
                     own.compared = 0;
                     for (std::size_t k = begin; k < end; ++k) {
                       own.compared += search(new_boxes_[k], own.found);
                       for (const std::uint32_t other : own.found) {
                         if (other != escaped[k] && !are_kin(escaped[k], other)) {
                           own.pairs.push_back({escaped[k], other});
                         }
                       }
                     }
                   });
  for (const Searcher& searcher : std::span(searchers_).first(chunks)) {
    pairs_.insert(pairs_.end(), searcher.pairs.begin(), searcher.pairs.end());
    counters_.pair_checks += searcher.compared;
  }
}

void Neighbours::update(const Scene& scene, const Destinations& ahead,
                        std::span<const std::uint32_t> escaped, double dt, const Tasks& tasks) {
  const Bodies& bodies = scene.bodies;
  moved_.clear();
  if (exhaustive()) {
    built_.owners.clear();
    for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
      if (bodies.has(body, flag::alive)) {
        built_.owners.push_back(body);
      }
    }
    return;
  }
  // Rebuild once this drift's escapes would cost more than the average drift has since the last.
  ++age_;
  const std::size_t escape_cost = escape_cost_among(built_.boxes.size());
  const std::size_t spent = built_.boxes.size() + escape_cost * late_.boxes.size();
  if (!valid_ || escape_cost * escaped.size() * age_ > spent ||
      2 * late_.boxes.size() > built_.boxes.size() + 16) {
    rebuild(scene, ahead, dt, tasks);
    return;
  }
  new_boxes_.clear();
  for (const std::uint32_t body : escaped) {
    new_boxes_.push_back(give_range(bodies, body, bodies.position(body), ahead.position(body)));
    add(late_, bodies, body, new_boxes_.back());
  }
  index_latecomers();
  pair_up(escaped, tasks);
}

void Neighbours::follow(const Bodies& bodies, std::uint32_t body, V2 from, V2 to) {
  const auto in_range = [&](V2 point) {
    const V2 place{std::clamp(point.x - ranges_.origin.x, -float_edge, float_edge),
                   std::clamp(point.y - ranges_.origin.y, -float_edge, float_edge)};
    return place.x >= ranges_.low_x[body] && place.x <= ranges_.high_x[body] &&
           place.y >= ranges_.low_y[body] && place.y <= ranges_.high_y[body];
  };
  if (exhaustive() || (in_range(from) && in_range(to))) {
    return;
  }
  // The new range takes in the old and a share more, so that a body that rattles to and fro soon
  // needs no more, even if it goes a little farther each time.
  const V2 old_low{ranges_.low_x[body], ranges_.low_y[body]};
  const V2 old_high{ranges_.high_x[body], ranges_.high_y[body]};
  const V2 spare = 0.5 / tightness_ * (old_high - old_low);
  const V2 low = ranges_.origin + (old_low - spare);
  const V2 high = ranges_.origin + (old_high + spare);
  const Box box =
      give_range(bodies, body, {std::min({from.x, to.x, low.x}), std::min({from.y, to.y, low.y})},
                 {std::max({from.x, to.x, high.x}), std::max({from.y, to.y, high.y})});
  add_proxy(bodies, body, box);
}

void Neighbours::add_proxy(const Bodies& bodies, std::uint32_t body, const Box& box) {
  new_boxes_.assign(1, box);
  pair_up({&body, 1}, Tasks{});
  add(late_, bodies, body, box);
  index_latecomers();
}

void Neighbours::insert(const Scene& scene, std::uint32_t body) {
  if (body < clans_.size()) {
    clans_[body] = 0;
  }
  // So many at once are cheaper to take in together, in the next step.
  if (late_.boxes.size() > built_.boxes.size() + 64) {
    invalidate();
  }
  if (!valid_) {
    return;
  }
  const Bodies& bodies = scene.bodies;
  constexpr float infinite = std::numeric_limits<float>::infinity();
  ranges_.low_x.resize(bodies.padded_count(), -infinite);
  ranges_.low_y.resize(bodies.padded_count(), -infinite);
  ranges_.high_x.resize(bodies.padded_count(), infinite);
  ranges_.high_y.resize(bodies.padded_count(), infinite);
  const V2 place = bodies.position(body);
  add_proxy(
      bodies, body,
      bodies.has(body, flag::moves) ? give_range(bodies, body, place, place) : pin(scene, body));
}

void Neighbours::erase(const Scene& scene, std::uint32_t body) {
  if (valid_) {
    pin(scene, body);
  }
}

std::uint64_t Neighbours::search(const Box& wanted, std::vector<std::uint32_t>& found) const {
  found.clear();
  std::uint64_t compared = 0;
  for_each_image_of(wanted, [&](const Box& box) {
    const auto ask = [&](const BoxIndex& index, const Proxies& proxies) {
      const std::size_t first = found.size();
      compared += index.query(box, found);
      for (std::size_t k = first; k < found.size(); ++k) {
        found[k] = proxies.owners[found[k]];
      }
    };
    ask(*index_, built_);
    if (late_indexed_ > 0) {
      ask(*late_index_, late_);
    }
    compared += late_.boxes.size() - late_indexed_;
    for (std::size_t k = late_indexed_; k < late_.boxes.size(); ++k) {
      if (overlap(box, late_.boxes[k])) {
        found.push_back(late_.owners[k]);
      }
    }
  });
  return compared;
}

std::uint64_t Neighbours::gather(const Region& bounds, std::vector<std::uint32_t>& found) const {
  if (exhaustive()) {
    found = built_.owners;
    return found.size();
  }
  const std::uint64_t compared =
      search(box_around(bounds.low - ranges_.origin, bounds.high - ranges_.origin), found);
  std::erase_if(found, [&](std::uint32_t body) { return !bodies_.has(body, flag::alive); });
  return compared;
}

std::uint64_t Neighbours::find(const Region& bounds, std::vector<std::uint32_t>& found) const {
  const std::uint64_t compared = gather(bounds, found);
  sort_uniquely(found);
  return compared;
}

void Neighbours::find_between_steps(const Bodies& bodies, const Region& bounds,
                                    std::vector<std::uint32_t>& found) const {
  if (valid_) {
    gather(bounds, found);
    found.insert(found.end(), moved_.begin(), moved_.end());
    std::erase_if(found, [&](std::uint32_t body) { return !bodies.has(body, flag::alive); });
    sort_uniquely(found);
    return;
  }
  found.clear();
  const V2 centre = 0.5 * (bounds.low + bounds.high);
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    // Not measured from the centre, which rounds away the near side of very long bounds.
    const V2 place = bodies.position(body) + nearest_shift(setup_, bodies.position(body) - centre);
    const double reach = bounds_factor * bodies.radius[body];
    const bool clear = place.x + reach < bounds.low.x || place.x - reach > bounds.high.x ||
                       place.y + reach < bounds.low.y || place.y - reach > bounds.high.y;
    if (bodies.has(body, flag::alive) && !clear) {
      found.push_back(body);
    }
  }
}

}  // namespace invar2d::detail
