#include "collide/candidates.hpp"

#include <algorithm>
#include <numeric>

#include "collide/contact.hpp"
#include "collide/neighbours.hpp"
#include "geometry/collider.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

constexpr std::size_t few_keys = 12;

/// The bounding circle of a floor or a drum holds many bodies that are nowhere near it.
class LargeShapes {
 public:
  LargeShapes(const Scene& scene, double growth, double lead)
      : scene_(scene), growth_(growth), lead_(lead) {}

  [[gnu::always_inline]] bool are_far_from(std::uint32_t large, std::uint32_t small) {
    const Bodies& bodies = scene_.bodies;
    if (!bodies.has(large, flag::polygon) || bodies.uses(large, feature::sensor_parts)) {
      return false;
    }
    auto& [owner, shape] = seen_[large % seen_.size()];
    if (std::exchange(owner, large) != large) {
      shape = {scene_.catalog.polygon(large),
               bodies.radius[large],
               {{}, rotation_of(bodies.angle[large])}};
    }
    const V2 offset = bodies.position(small) - bodies.position(large);
    const double way = lead_ * (terms_of(bodies.velocity(small) - bodies.velocity(large)) +
                                std::abs(bodies.spin[small]) * bodies.lever[small]);
    const double jostling = bodies.both_are(large, small, status::thronged)
                                ? jostling_share * bodies.thickness[small]
                                : 0;
    const BoundingCircle bound{offset, growth_ * bodies.radius[small] + jostling};
    const double room = shape.polygon->hollow - (way + bound.radius);
    return (room > 0 && dot(offset, offset) < room * room) ||
           is_clear(shape, bound, way, lead_ * std::abs(bodies.spin[large]));
  }

 private:
  [[gnu::noinline]] static bool is_clear(const PlacedShape& shape, const BoundingCircle& bound,
                                         double way, double turn) {
    const double farthest = length(bound.centre) + way + bound.radius;
    // The turn moves a point on the way by at most this, also where it is taken as straight.
    bool is_near = !(turn < 0.25 && way < shape.radius);
    if (!is_near) {
      for_each_collider_near(shape, bound, way + turn / (1 - turn) * farthest,
                             [&](std::size_t /*index*/) { is_near = true; });
    }
    return !is_near;
  }

  const Scene& scene_;
  double growth_;
  double lead_;
  std::array<std::pair<std::uint32_t, PlacedShape>, 8> seen_{};
};

/// The circles cover each body's own way, which says little of two that go along together.
void sift(const Scene& scene, double growth, double lead, std::vector<std::uint64_t>& keys) {
  if (scene.setup.wraps || scene.census.dynamic_bodies <= 4 * few_keys ||
      (lead == 0 && scene.census.lossy == 0)) {
    return;
  }
  constexpr double size_ratio = 8;
  const Bodies& bodies = scene.bodies;
  LargeShapes large(scene, growth, lead);
  const double half_lead = 0.5 * lead;
  std::size_t kept = 0;
  for (const std::uint64_t key : keys) {
    const std::uint32_t a = first_of(key);
    const std::uint32_t b = second_of(key);
    const double radius_a = bodies.radius[a];
    const double radius_b = bodies.radius[b];
    const V2 half_way = half_lead * (bodies.velocity(b) - bodies.velocity(a));
    const V2 midway = (bodies.position(b) - bodies.position(a)) + half_way;
    const double reach = growth * (radius_a + radius_b + length(half_way));
    bool is_far = dot(midway, midway) > reach * reach;
    if (std::max(radius_a, radius_b) > size_ratio * std::min(radius_a, radius_b)) [[unlikely]] {
      is_far =
          is_far || (radius_a > radius_b ? large.are_far_from(a, b) : large.are_far_from(b, a));
    }
    keys[kept] = key;
    kept += is_far ? 0 : 1;
  }
  keys.resize(kept);
}

}  // namespace

void Candidates::add_all_pairs(const Scene& scene, const Tasks& tasks, Counters& counters) {
  scene.neighbours.find({}, everyone_);
  for (std::size_t first = 0; first < everyone_.size(); ++first) {
    row_.resize(everyone_.size() - first - 1);
    for (std::size_t k = 0; k < row_.size(); ++k) {
      row_[k] = {everyone_[first], everyone_[first + 1 + k]};
    }
    counters.pair_checks += row_.size();
    circles_.filter(scene.bodies, row_, tasks.simd, keys_);
  }
}

void Candidates::add_neighbours(const Scene& scene, double growth, double lead, const Tasks& tasks,
                                Counters& counters) {
  constexpr std::size_t pairs_per_chunk = 4096;
  const std::span<const IndexPair> pairs = scene.neighbours.pairs();
  counters.pair_checks += pairs.size();
  const std::size_t chunks = Tasks::chunks(pairs.size(), pairs_per_chunk);
  if (!tasks.parallel_for || chunks < 2) {
    circles_.filter(scene.bodies, pairs, tasks.simd, keys_);
    sift(scene, growth, lead, keys_);
    return;
  }
  chunk_keys_.resize(std::max(chunk_keys_.size(), chunks));
  tasks.for_chunks(pairs.size(), pairs_per_chunk,
                   [&](std::size_t chunk, std::size_t begin, std::size_t end) {
                     chunk_keys_[chunk].clear();
                     circles_.filter(scene.bodies, pairs.subspan(begin, end - begin), tasks.simd,
                                     chunk_keys_[chunk]);
                     sift(scene, growth, lead, chunk_keys_[chunk]);
                   });
  for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
    keys_.insert(keys_.end(), chunk_keys_[chunk].begin(), chunk_keys_[chunk].end());
  }
}

/// Lists first and makes keys after, so that the test has no branch and no reload.
template <class Reach>
void Candidates::add_walls(const Scene& scene, const Reach& reach_of) {
  const Bodies& bodies = scene.bodies;
  const V2 size = scene.setup.size;
  const auto& nearby = scene.neighbours.exhaustive() ? everyone_ : scene.neighbours.by_walls();
  at_walls_.resize(std::max(at_walls_.size(), nearby.size()));
  std::size_t count = 0;
  for (const std::uint32_t body : nearby) {
    const V2 place = bodies.position(body);
    const double across = std::min(place.x, size.x - place.x);
    const double up = std::min(place.y, size.y - place.y);
    at_walls_[count] = body;
    count += (across < up ? across : up) <= reach_of(body) ? 1 : 0;
  }
  for (const std::uint32_t body : std::span(at_walls_).first(count)) {
    if (bodies.is_dynamic(body)) {
      keys_.push_back(pair_key(body, walls_slot));
    }
  }
}

void Candidates::add_surroundings(const Scene& scene, double growth, double lead) {
  const Bodies& bodies = scene.bodies;
  if (scene.setup.walled) {
    lead == 0 ? add_walls(scene, [&](std::uint32_t body) { return growth * bodies.radius[body]; })
              : add_walls(scene, [&](std::uint32_t body) {
                  return growth * (bodies.radius[body] + lead * length(bodies.velocity(body)));
                });
  }
  if (scene.setup.tiles) {
    for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
      if (bodies.is_dynamic(body) && !bodies.is(body, status::idle)) {
        keys_.push_back(pair_key(body, tiles_slot));
      }
    }
  }
  for (std::uint32_t body = first_body_slot;
       scene.census.kinematic_feelers > 0 && body < bodies.count; ++body) {
    if (bodies.has(body, flag::kinematic) && bodies.uses(body, feature::sensor_parts) &&
        !bodies.has(body, flag::sensor)) {
      if (scene.setup.walled) {
        keys_.push_back(pair_key(body, walls_slot));
      }
      if (scene.setup.tiles) {
        keys_.push_back(pair_key(body, tiles_slot));
      }
    }
  }
}

/// Spreads the keys over as many buckets by their first body, which leaves little to sort.
void Candidates::spread_keys(std::uint32_t slots) {
  const std::size_t buckets = std::min<std::size_t>(2 * keys_.size(), slots);
  const std::uint64_t buckets_per_slot = (std::uint64_t{buckets} << 32U) / slots;
  const auto bucket_of = [&](std::uint64_t key) { return first_of(key) * buckets_per_slot >> 32U; };
  bucket_starts_.assign(buckets + 1, 0);
  std::uint32_t fullest = 0;
  for (const std::uint64_t key : keys_) {
    fullest = std::max(fullest, ++bucket_starts_[bucket_of(key) + 1]);
  }
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  sorted_.resize(keys_.size());
  for (const std::uint64_t key : keys_) {
    sorted_[bucket_starts_[bucket_of(key)]++] = key;
  }
  std::uint32_t start = 0;
  for (std::size_t bucket = 0; fullest > few_keys && bucket < buckets; ++bucket) {
    const std::uint32_t end = bucket_starts_[bucket];
    if (end - start > 2 * few_keys) {
      std::sort(sorted_.begin() + start, sorted_.begin() + end);
    }
    start = end;
  }
}

void Candidates::sort_keys(std::uint32_t slots) {
  if (keys_.size() <= few_keys) {
    sorted_.swap(keys_);
  } else {
    spread_keys(slots);
  }
  for (std::size_t next = 1; next < sorted_.size(); ++next) {
    for (std::size_t k = next; k > 0 && sorted_[k] < sorted_[k - 1]; --k) {
      std::swap(sorted_[k], sorted_[k - 1]);
    }
  }
  sorted_.erase(std::unique(sorted_.begin(), sorted_.end()), sorted_.end());
}

std::vector<std::uint64_t>& Candidates::gather(const Scene& scene, double margin_share, double lead,
                                               const Tasks& tasks, Counters& counters,
                                               std::span<const std::uint32_t> calm) {
  const double growth = 1.00001 + margin_share;
  const Ranges* ranges = scene.neighbours.ranges();
  circles_.place(scene.bodies, ranges != nullptr ? ranges->origin : V2{},
                 scene.setup.wraps ? scene.setup.size : V2{}, growth, lead, tasks);
  for (const std::uint32_t body : calm) {
    circles_.calm(body);
  }
  keys_.clear();
  if (scene.neighbours.exhaustive()) {
    add_all_pairs(scene, tasks, counters);
    sift(scene, growth, lead, keys_);
  } else {
    add_neighbours(scene, growth, lead, tasks, counters);
  }
  add_surroundings(scene, growth, lead);
  return keys_;
}

std::vector<std::uint64_t>& Candidates::find(const Scene& scene, double margin_share, double lead,
                                             const Tasks& tasks, Counters& counters) {
  if (gather(scene, margin_share, lead, tasks, counters).size() < 2) {
    return keys_;
  }
  sort_keys(scene.bodies.count);
  return sorted_;
}

}  // namespace invar2d::detail
