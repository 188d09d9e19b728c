#include "collide/contact_finder.hpp"

#include <algorithm>
#include <utility>

#include "collide/regions.hpp"
#include "collide/surfaces.hpp"
#include "model/joints.hpp"

namespace invar2d::detail {
namespace {

/// Takes the entries of a pair off the front of the table. Pairs must be asked for in their order.
[[gnu::always_inline]] inline std::span<const WarmStart> take_warm_starts(
    std::span<const WarmStart>& rest, std::uint64_t key) {
  // The pairs of the whole world are never far apart in the table, but those of a group are.
  constexpr std::size_t few = 8;
  if (rest.size() > few && rest[few].key() < key) {
    const auto is_before = [&](const WarmStart& warm) { return warm.key() < key; };
    rest = {std::partition_point(rest.begin(), rest.end(), is_before), rest.end()};
  }
  while (!rest.empty() && rest.front().key() < key) {
    rest = rest.subspan(1);
  }
  std::size_t count = 0;
  while (count < rest.size() && rest[count].key() == key) {
    ++count;
  }
  const std::span<const WarmStart> own = rest.first(count);
  rest = rest.subspan(count);
  return count > 0 && own.front().gone != 0 ? own.first(0) : own;
}

/// The share of its thickness within which a pair counts as touching.
double touching_margin(std::span<const WarmStart> own) {
  if (own.empty()) {
    return touch_share;
  }
  return load_of(own) > 0 ? speculative_share : slop_share;
}

/// Whether bounds meet within `dt`. This implies that every broad phase finds the pair.
bool bounds_meet(const Scene& scene, std::uint32_t a, std::uint32_t b, double dt) {
  const Bodies& bodies = scene.bodies;
  const V2 place = bodies.position(a);
  const Region path = path_bounds(place, place + dt * bodies.velocity(a), bodies.radius[a]);
  if (b < first_body_slot) {
    return b == tiles_slot || reaches_a_wall(scene.setup, path);
  }
  V2 offset = bodies.position(b) - place;
  offset += nearest_shift(scene.setup, offset);
  const V2 way = dt * (bodies.velocity(b) - bodies.velocity(a));
  const double closing = -dot(offset, way);
  const V2 nearest = closing > 0 ? offset + std::min(closing / dot(way, way), 1.0) * way : offset;
  const double reach = bodies.radius[a] + bodies.radius[b];
  return dot(nearest, nearest) <= reach * reach &&
         (bodies.has(b, flag::moves) || regions_overlap(scene.setup, path, bounds_of(scene, b)));
}

/// Whether a pair's contacts look a step ahead: within a crowd, and for what lands on one without
/// a bounce. A visitor that bounces is swept, and so meets the crowd at its true time.
bool is_crowd_pair(const Bodies& bodies, std::uint32_t a, std::uint32_t b, Surface surface) {
  const bool crowded_a = bodies.is(a, status::crowded);
  const bool crowded_b = bodies.is_dynamic(b) ? bodies.is(b, status::crowded) : crowded_a;
  return surface.restitution == 0 ? crowded_a || crowded_b : crowded_a && crowded_b;
}

/// The share of its thickness within which a lossy pair gets contacts.
double speculative_margin(const Scene& scene, std::uint32_t a, std::uint32_t b, Surface surface,
                          double dt) {
  const Bodies& bodies = scene.bodies;
  if (scene.census.crowded == 0 || !is_crowd_pair(bodies, a, b, surface)) {
    return speculative_share;
  }
  const double thickness = pair_thickness(bodies, a, b);
  // Most pairs of a crowd are so slow that a loose bound settles it, without a square root.
  const V2 way = bodies.velocity(b) - bodies.velocity(a);
  const double loose_speed = terms_of(way) + turning_speed(bodies, a, b);
  if (2 * dt * loose_speed < speculative_share * thickness) {
    return speculative_share;
  }
  const double travel = dt * relative_speed(bodies, a, b);
  if (!(travel > speculative_share * thickness) || !bounds_meet(scene, a, b, dt)) {
    return speculative_share;
  }
  return std::min(travel, crowd_travel(bodies, a, b)) / thickness;
}

/// Tells each contact of its past, and drops the speculative ones that will not close.
void recall(const Scene& scene, const ContactFinder::Request& request,
            std::vector<Contact>& contacts) {
  const Bodies& bodies = scene.bodies;
  std::span<const WarmStart> rest = request.warm_starts;
  std::span<const WarmStart> own;
  std::uint64_t key = 0;
  bool some_stay_open = false;
  for (Contact& contact : contacts) {
    if (contact.key() != key) {
      key = contact.key();
      own = take_warm_starts(rest, key);
    }
    for (const WarmStart& warm : own) {
      if (warm.parts == contact.parts && contact.warm_start == 0) {
        contact.warm_start = static_cast<std::uint32_t>(&warm - request.warm_starts.data()) + 1;
      }
    }
    const double gap = -contact.depth();
    if (contact.sensor || contact.surface.lossless()) {
      // It was looked for as far off as the lossy parts of its pair.
      if (!contact.sensor && bodies.either_uses(contact.a, contact.b, feature::part_materials) &&
          gap > touching_margin(own) * contact.thickness) {
        contact.count = 0;
        some_stay_open = true;
      }
      continue;
    }
    contact.touching = gap <= 0 || gap <= touching_margin(own) * contact.thickness;
    contact.crowded = is_crowd_pair(bodies, contact.a, contact.b, contact.surface);
    if (gap > speculative_share * contact.thickness &&
        !closes_within(contact, bodies.motion(contact.a), bodies.motion(contact.b), request.dt)) {
      contact.count = 0;
      some_stay_open = true;
    }
  }
  if (some_stay_open) {
    std::erase_if(contacts, [](const Contact& contact) { return contact.count == 0; });
  }
}

}  // namespace

std::span<const WarmStart> warm_starts_of(std::span<const WarmStart> table, std::uint64_t key) {
  return take_warm_starts(table, key);
}

double load_of(std::span<const WarmStart> entries) {
  double load = 0;
  for (const WarmStart& warm : entries) {
    load += warm.load();
  }
  return load;
}

void ContactFinder::turn_polygons(const Bodies& bodies, std::span<const std::uint64_t> keys) {
  turns_.resize(bodies.count);
  turned_.resize(std::max(turned_.size(), 2 * keys.size()));
  std::size_t count = 0;
  // No predictor can tell which bodies have been seen, so this has no branch. The walls never turn.
  const auto note = [&](std::uint32_t body) {
    const std::uint32_t slot = bodies.has(body, flag::polygon) ? body : walls_slot;
    const double angle = bodies.angle[slot];
    turned_[count] = slot;
    count += static_cast<std::size_t>(std::exchange(turns_[slot].angle, angle) != angle);
  };
  for (const std::uint64_t key : keys) {
    note(first_of(key));
    note(second_of(key));
  }
  for (std::size_t index = 0; index < count; index += 2) {
    Turn& first = turns_[turned_[index]];
    Turn& second = turns_[turned_[std::min(index + 1, count - 1)]];
    const std::array<Rotation, 2> both = rotations_of(first.angle + 0.0, second.angle + 0.0);
    first.rotation = both[0];
    second.rotation = both[1];
  }
}

[[gnu::noinline]] void ContactFinder::sense(const Scene& scene, Encounter pair, Worker& worker,
                                            std::vector<Contact>& contacts) {
  for_each_near_image(scene, pair, touch_share * scene.bodies.thickness[pair.a], [&] {
    ++worker.checks;
    worker.narrow.sense(scene, pair, contacts);
  });
}

void ContactFinder::collide(const Scene& scene, const Request& request, bool simd, Worker& worker,
                            std::vector<Contact>& contacts) const {
  const std::span<const std::uint64_t> keys = request.keys;
  const Bodies& bodies = scene.bodies;
  const auto frame = [&](std::uint32_t body) {
    return Frame{bodies.position(body),
                 bodies.has(body, flag::polygon) ? turns_[body].rotation : Rotation{}};
  };
  worker.checks = 0;
  worker.narrow.start(simd);
  std::span<const WarmStart> rest = request.warm_starts;
  const bool some_may_sense = scene.census.intricate > 0;
  const bool has_margins = scene.census.lossy > 0 || !rest.empty();
  const std::size_t lead = bodies.prefetch_lead();
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (lead > 0 && index + lead < keys.size()) {
      bodies.prefetch_place(first_of(keys[index + lead]));
      bodies.prefetch_place(second_of(keys[index + lead]));
    }
    const std::uint64_t key = keys[index];
    const std::uint32_t a = first_of(key);
    const std::uint32_t b = second_of(key);
    if (some_may_sense && may_sense(scene, a, b)) {
      sense(scene, {a, b, frame(a), frame(b), {}}, worker, contacts);
    }
    if (!may_touch(scene, a, b)) {
      continue;
    }
    double margin = touch_share;
    if (has_margins) {
      const Surface surface = pair_surface(scene, a, b);
      const bool senses = bodies.either_is_sensor(a, b);
      margin = senses || surface.lossless() ? touching_margin(take_warm_starts(rest, key))
                                            : speculative_margin(scene, a, b, surface, request.dt);
    }
    Encounter pair{a, b, frame(a), frame(b), {}};
    for_each_near_image(scene, pair, scene.setup.wraps ? margin * bodies.thickness[a] : 0, [&] {
      ++worker.checks;
      worker.narrow.collide_soon(scene, pair, margin, contacts);
    });
  }
  worker.narrow.finish(contacts);
  if (has_margins) {
    recall(scene, request, contacts);
  }
}

void ContactFinder::find(const Scene& scene, const Request& request, const Tasks& tasks,
                         Counters& counters, std::vector<Contact>& contacts) {
  const std::span<const std::uint64_t> keys = request.keys;
  constexpr std::size_t pairs_per_chunk = 1024;
  if (scene.census.polygons > 0) {
    turn_polygons(scene.bodies, keys);
  }
  contacts.clear();
  const std::size_t chunks = Tasks::chunks(keys.size(), pairs_per_chunk);
  if (!tasks.parallel_for || chunks < 2) {
    collide(scene, request, tasks.simd, workers_.front(), contacts);
    counters.narrow_checks += workers_.front().checks;
    return;
  }
  workers_.resize(std::max(workers_.size(), chunks));
  tasks.for_chunks(
      keys.size(), pairs_per_chunk, [&](std::size_t chunk, std::size_t begin, std::size_t end) {
        Worker& worker = workers_[chunk];
        worker.contacts.clear();
        collide(scene, {keys.subspan(begin, end - begin), request.warm_starts, request.dt},
                tasks.simd, worker, worker.contacts);
      });
  for (const Worker& worker : std::span(workers_).first(chunks)) {
    contacts.insert(contacts.end(), worker.contacts.begin(), worker.contacts.end());
    counters.narrow_checks += worker.checks;
  }
}

bool ContactFinder::lie_together(const Scene& scene, std::uint64_t key) {
  const std::uint32_t a = first_of(key);
  const std::uint32_t b = second_of(key);
  Encounter pair{a, b, frame_of(scene.bodies, a), frame_of(scene.bodies, b), {}};
  Worker& worker = workers_.front();
  worker.contacts.clear();
  for_each_near_image(scene, pair, speculative_share * scene.bodies.thickness[a], [&] {
    worker.narrow.collide(scene, pair, speculative_share, worker.contacts);
  });
  return !worker.contacts.empty();
}

bool ContactFinder::overlap(const Scene& scene, std::uint64_t key, double depth_share) {
  const std::uint32_t a = first_of(key);
  const std::uint32_t b = second_of(key);
  Encounter pair{a, b, frame_of(scene.bodies, a), frame_of(scene.bodies, b), {}};
  const double depth = depth_share * pair_thickness(scene.bodies, a, b);
  bool found = false;
  for_each_near_image(scene, pair, 0, [&] {
    found = found || workers_.front().narrow.overlap(scene, pair, depth);
  });
  return found;
}

}  // namespace invar2d::detail
