#include "collide/contact_finder.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "collide/margins.hpp"
#include "collide/surfaces.hpp"
#include "model/joints.hpp"

namespace invar2d::detail {
namespace {

/// Tells a contact of its past. False if it is a speculative one that will not close.
[[gnu::always_inline]] inline bool recall(const Scene& scene, const ContactFinder::Request& request,
                                          std::span<const WarmStart> own, Contact& contact) {
  const Bodies& bodies = scene.bodies;
  for (const WarmStart& warm : own) {
    if (warm.parts == contact.parts) {
      contact.warm_start = static_cast<std::uint32_t>(&warm - request.warm_starts.data()) + 1;
      break;
    }
  }
  const bool touches = -contact.depth() <= touching_margin(own) * contact.thickness;
  if (contact.sensor || contact.surface.lossless()) {
    // It was looked for as far off as the lossy parts of its pair.
    return touches || contact.sensor ||
           !bodies.either_uses(contact.a, contact.b, feature::part_materials);
  }
  contact.touching = touches;
  contact.crowded = is_crowd_pair(bodies, contact.a, contact.b, contact.surface);
  return may_close(scene, contact, request.dt);
}

/// Its one core, or one around its few. Null if that has no corners, or many.
const Convex* outer_core(const Polygon& polygon) {
  const Convex& core = polygon.cores.size() == 1 ? polygon.cores.front() : polygon.wrap;
  return !core.corners.empty() && core.corners.size() <= few_corners && polygon.sensors.empty()
             ? &core
             : nullptr;
}

}  // namespace

/// The exact test of some keys, in their order.
class ContactFinder::Search {
 public:
  Search(const ContactFinder& finder, const Scene& scene, const Request& request, Worker& worker,
         std::vector<Contact>& contacts)
      : placed_(finder.placed_.data()),
        scene_(scene),
        bodies_(scene.bodies),
        request_(request),
        worker_(worker),
        contacts_(contacts),
        rest_(request.warm_starts),
        has_margins_(scene.census.lossy > 0 || !rest_.empty()) {}

  void run(bool simd) {
    const std::span<const std::uint64_t> keys = request_.keys;
    worker_.checks = 0;
    if (scene_.census.polygons > 0) {
      for (std::size_t first = 0; first < keys.size(); first += ConvexPairs::capacity) {
        collide_together(keys.subspan(first, std::min(ConvexPairs::capacity, keys.size() - first)),
                         simd);
      }
      return;
    }
    const std::size_t lead = bodies_.prefetch_lead();
    for (std::size_t index = 0; index < keys.size(); ++index) {
      if (lead > 0 && index + lead < keys.size()) {
        bodies_.prefetch_place(first_of(keys[index + lead]));
        bodies_.prefetch_place(second_of(keys[index + lead]));
      }
      collide_alone(keys[index], take_past(keys[index]));
    }
  }

 private:
  /// A pair that has its turn after the lanes have had theirs.
  struct Waiting {
    /// What the lanes do for it.
    enum class Kind : std::uint8_t { ordinary, plain, ruling_out, nothing };

    std::uint64_t key;
    const WarmStart* past;
    std::size_t past_count;
    double thickness;
    double restitution;
    double friction;
    std::uint32_t lane;
    Kind kind;
  };

  [[gnu::always_inline]] std::span<const WarmStart> take_past(std::uint64_t key) {
    return rest_.empty() ? rest_ : take_warm_starts(rest_, key);
  }

  [[nodiscard]] Frame frame_for(std::uint32_t body) const {
    return {bodies_.position(body),
            bodies_.has(body, flag::polygon) ? placed_[body].rotation : Rotation{}};
  }

  [[nodiscard, gnu::always_inline]] double margin_of(std::uint32_t a, std::uint32_t b,
                                                     Surface surface, double thickness,
                                                     std::span<const WarmStart> past) const {
    return bodies_.either_is_sensor(a, b) || surface.lossless()
               ? touching_margin(past) * thickness
               : speculative_margin(scene_, a, b, surface, thickness, request_.dt);
  }

  [[gnu::noinline]] void sense(Encounter pair) {
    for_each_near_image(scene_, pair, touch_share * bodies_.thickness[pair.a], [&] {
      ++worker_.checks;
      worker_.narrow.sense(scene_, pair, contacts_);
    });
  }

  [[gnu::always_inline]] void collide_alone(std::uint64_t key, std::span<const WarmStart> past) {
    const std::uint32_t a = first_of(key);
    const std::uint32_t b = second_of(key);
    const std::size_t known = contacts_.size();
    if (scene_.census.intricate > 0 && may_sense(scene_, a, b)) {
      sense({a, b, frame_for(a), frame_for(b), {}});
    }
    if (may_touch(scene_, a, b)) {
      double margin = touch_share;
      if (has_margins_) {
        const double thickness = pair_thickness(bodies_, a, b);
        margin = margin_of(a, b, pair_surface(scene_, a, b), thickness, past) / thickness;
        if (margin > 2 * speculative_share && !bounds_meet(scene_, a, b, request_.dt)) {
          margin = speculative_share;
        }
      }
      Encounter pair{a, b, frame_for(a), frame_for(b), {}};
      for_each_near_image(scene_, pair, scene_.setup.wraps ? margin * bodies_.thickness[a] : 0,
                          [&] {
                            ++worker_.checks;
                            worker_.narrow.collide(scene_, pair, margin, contacts_);
                          });
    }
    if (has_margins_ && contacts_.size() > known) {
      contacts_.erase(
          std::remove_if(contacts_.begin() + static_cast<std::ptrdiff_t>(known), contacts_.end(),
                         [&](Contact& each) { return !recall(scene_, request_, past, each); }),
          contacts_.end());
    }
  }

  /// False if the pair needs no turn. On a torus it gets no lane if it could meet twice.
  [[gnu::always_inline]] bool find_lane(Waiting& pair) {
    const std::uint32_t a = first_of(pair.key);
    const std::uint32_t b = second_of(pair.key);
    if (!may_touch(scene_, a, b)) {
      return false;
    }
    const Surface surface = pair_surface(scene_, a, b);
    const double thickness = pair_thickness(bodies_, a, b);
    const double margin = margin_of(a, b, surface, thickness, {pair.past, pair.past_count});
    const double probe = slop_share * thickness;
    V2 offset = bodies_.position(b) - bodies_.position(a);
    if (scene_.setup.wraps) {
      const double reach = 1.1 * (bodies_.radius[a] + bodies_.radius[b]) + margin;
      if (!(2 * reach < std::min(scene_.setup.size.x, scene_.setup.size.y))) {
        return true;
      }
      offset += nearest_shift(scene_.setup, offset);
    }
    ++worker_.checks;
    const Placed& of_a = placed_[a];
    const Placed& of_b = placed_[b];
    if (margin < probe &&
        clearly_apart(of_a.core, of_a.rotation, of_b.core, of_b.rotation, offset, margin)) {
      return false;
    }
    pair.kind = Waiting::Kind::plain;
    pair.lane = static_cast<std::uint32_t>(worker_.waiting.size++);
    pair.restitution = surface.restitution;
    pair.friction = surface.friction;
    pair.thickness = thickness;
    worker_.waiting.pairs[pair.lane] = {of_a.rotation, of_b.rotation, offset,   margin,
                                        probe,         of_a.core,     of_b.core};
    return true;
  }

  /// With the widest margin that its materials could give it.
  void find_lane_to_rule_out(Waiting& pair) {
    const std::uint32_t a = first_of(pair.key);
    const std::uint32_t b = second_of(pair.key);
    const Placed& of_a = placed_[a];
    const Placed& of_b = placed_[b];
    const double margin =
        speculative_margin(scene_, a, b, {0, 0}, pair_thickness(bodies_, a, b), request_.dt);
    const double rounding = 1e-9 * (bodies_.radius[a] + bodies_.radius[b]);
    pair.kind = Waiting::Kind::ruling_out;
    pair.lane = static_cast<std::uint32_t>(worker_.waiting.size++);
    worker_.waiting.pairs[pair.lane] = {of_a.rotation,
                                        of_b.rotation,
                                        bodies_.position(b) - bodies_.position(a),
                                        margin + (of_a.skin + of_b.skin) + rounding,
                                        0,
                                        of_a.core,
                                        of_b.core};
  }

  [[gnu::always_inline]] void take_from_lane(const Waiting& pair) {
    Contact& contact = contacts_.emplace_back();
    prefetch_ahead(contact);
    contact.a = first_of(pair.key);
    contact.b = second_of(pair.key);
    if (scene_.setup.wraps) {
      contact.shift =
          nearest_shift(scene_.setup, bodies_.position(contact.b) - bodies_.position(contact.a));
    }
    contact.surface = {pair.restitution, pair.friction};
    contact.thickness = pair.thickness;
    worker_.waiting.copy_to(pair.lane, contact);
    if (has_margins_ && !recall(scene_, request_, {pair.past, pair.past_count}, contact)) {
      contacts_.pop_back();
    }
  }

  /// As `find_lane`, for the bulk of a crowd.
  [[gnu::always_inline]] void find_ordinary_lane(Waiting& pair, const Placed& a, const Placed& b) {
    const double dt = request_.dt;
    const double thickness = std::min(a.thickness, b.thickness);
    const double travel = dt * (length(b.velocity - a.velocity) + (a.turning + b.turning));
    const double jostling =
        jostling_margin(a.is_thronged && b.is_thronged, a.velocity, thickness, dt);
    const double margin =
        std::max(std::max(speculative_share * thickness, jostling),
                 std::min(travel, crowd_reach * std::max(a.thickness, b.thickness)));
    ++worker_.checks;
    pair.kind = Waiting::Kind::ordinary;
    pair.lane = static_cast<std::uint32_t>(worker_.waiting.size++);
    pair.thickness = thickness;
    worker_.waiting.pairs[pair.lane] = {
        a.rotation, b.rotation, b.position - a.position, margin, slop_share * thickness,
        a.core,     b.core};
  }

  /// Such a pair has one warm start at most. `rest` must not have passed it.
  [[gnu::always_inline]] void take_from_ordinary_lane(const Waiting& pair,
                                                      std::span<const WarmStart>& rest) {
    Contact& contact = contacts_.emplace_back();
    prefetch_ahead(contact);
    contact.a = first_of(pair.key);
    contact.b = second_of(pair.key);
    contact.surface = scene_.setup.surface;
    contact.thickness = pair.thickness;
    contact.crowded = true;
    worker_.waiting.copy_to(pair.lane, contact);
    static constexpr WarmStart none;
    skip_to(rest, pair.key);
    const WarmStart& next = rest.empty() ? none : rest.front();
    prefetch_ahead(next);
    const bool is_own = (next.key() == pair.key) & (next.gone == 0);
    rest = rest.subspan(is_own);
    contact.warm_start =
        is_own * static_cast<std::uint32_t>(request_.warm_starts.size() - rest.size());
    contact.touching = -contact.depth() <= touching_margin(is_own, next.load()) * pair.thickness;
    if (!may_close(scene_, contact, request_.dt)) {
      contacts_.pop_back();
    }
  }

  [[gnu::noinline]] bool find_other_lane(Waiting& pair, const Placed& a, const Placed& b) {
    const std::span<const WarmStart> past = take_past(pair.key);
    pair.past = past.data();
    pair.past_count = past.size();
    pair.kind = Waiting::Kind::nothing;
    pair.lane = 0;
    if (a.is_plain && b.is_plain) {
      return find_lane(pair);
    }
    if (!a.core.empty() && !b.core.empty() && !scene_.setup.wraps) {
      find_lane_to_rule_out(pair);
    }
    return true;
  }

  [[gnu::noinline]] void finish_other(const Waiting& pair) {
    const ConvexPairs& lanes = worker_.waiting;
    if (pair.kind == Waiting::Kind::plain) {
      if (lanes.counts[pair.lane] != 0) {
        take_from_lane(pair);
      }
    } else if (pair.kind == Waiting::Kind::nothing ||
               !(lanes.gaps[pair.lane] > lanes.pairs[pair.lane].margin)) {
      collide_alone(pair.key, {pair.past, pair.past_count});
    }
  }

  void collide_together(std::span<const std::uint64_t> keys, bool simd) {
    std::array<Waiting, ConvexPairs::capacity> waiting;
    std::size_t count = 0;
    ConvexPairs& lanes = worker_.waiting;
    lanes.size = 0;
    std::span<const WarmStart> rest = rest_;
    for (const std::uint64_t key : keys) {
      prefetch_bytes(&placed_[second_of(key)], sizeof(Placed));
    }
    for (const std::uint64_t key : keys) {
      Waiting& pair = waiting[count];
      pair.key = key;
      const Placed& a = placed_[first_of(key)];
      const Placed& b = placed_[second_of(key)];
      if (a.is_ordinary && b.is_ordinary) {
        find_ordinary_lane(pair, a, b);
        ++count;
      } else {
        count += find_other_lane(pair, a, b) ? 1 : 0;
      }
    }
    if (lanes.size > 0) {
      collide_convex_pairs(lanes, simd);
    }
    std::array<std::uint8_t, ConvexPairs::capacity> near;
    std::size_t near_count = 0;
    for (std::size_t k = 0; k < count; ++k) {
      near[near_count] = static_cast<std::uint8_t>(k);
      near_count += static_cast<unsigned>(waiting[k].kind != Waiting::Kind::ordinary) |
                    static_cast<unsigned>(lanes.counts[waiting[k].lane] > 0);
    }
    for (const std::uint8_t k : std::span(near).first(near_count)) {
      if (waiting[k].kind == Waiting::Kind::ordinary) {
        take_from_ordinary_lane(waiting[k], rest);
      } else {
        finish_other(waiting[k]);
      }
    }
    rest_ = rest.size() < rest_.size() ? rest : rest_;
  }

  const Placed* placed_;
  const Scene& scene_;
  const Bodies& bodies_;
  const Request& request_;
  Worker& worker_;
  std::vector<Contact>& contacts_;
  std::span<const WarmStart> rest_;  ///< of the warm starts
  bool has_margins_;
};

/// Uses up `listed`.
void ContactFinder::place(const Scene& scene, std::span<std::uint32_t> listed) {
  const Bodies& bodies = scene.bodies;
  const bool may_be_ordinary =
      !scene.setup.wraps && !scene.setup.surface.lossless() && scene.entangled.empty();
  std::size_t turned = 0;
  for (const std::uint32_t body : listed) {
    is_listed_[body] = 0;
    Placed& own = placed_[body];
    prefetch_ahead(own);
    const bool is_polygon = bodies.has(body, flag::polygon);
    // A body keeps its shape for life.
    if (const std::uint64_t tenant = is_polygon ? bodies.birth[body] + 1 : 0;
        std::exchange(own.tenant, tenant) != tenant) {
      const Convex* core =
          is_polygon && !is_wound(scene, body) ? outer_core(*scene.catalog.polygon(body)) : nullptr;
      own.core = core != nullptr ? Core{core->corners} : Core{};
      own.is_convex = core != nullptr && scene.catalog.polygon(body)->cores.size() == 1;
      own.skin = core != nullptr ? core->skin : 0;
    }
    own.is_plain = own.is_convex && !bodies.uses(body, feature::intricate) &&
                   !bodies.has(body, flag::sensor) && !may_be_covered(scene, body);
    own.is_ordinary = may_be_ordinary && own.is_plain && bodies.is(body, status::crowded) &&
                      bodies.is_dynamic(body) && !bodies.has(body, flag::particular) &&
                      !scene.joint_graph.has_joints(body);
    if (own.is_ordinary) {
      own.is_thronged = bodies.is(body, status::thronged);
      own.position = bodies.position(body);
      own.velocity = bodies.velocity(body);
      own.turning = std::abs(bodies.spin[body]) * bodies.lever[body];
      own.thickness = bodies.thickness[body];
    }
    listed[turned] = body;
    turned +=
        is_polygon && std::exchange(own.angle, bodies.angle[body]) != bodies.angle[body] ? 1 : 0;
  }
  for (std::size_t index = 0; index < turned; index += 2) {
    Placed& first = placed_[listed[index]];
    Placed& second = placed_[listed[std::min(index + 1, turned - 1)]];
    const std::array<Rotation, 2> both = rotations_of(first.angle + 0.0, second.angle + 0.0);
    first.rotation = both[0];
    second.rotation = both[1];
  }
}

void ContactFinder::place_polygons(const Scene& scene, std::span<const std::uint64_t> keys,
                                   const Tasks& tasks) {
  const Bodies& bodies = scene.bodies;
  placed_.resize(bodies.count);
  is_listed_.resize(bodies.count);
  listed_.resize(std::max(listed_.size(), 2 * keys.size()));
  std::uint32_t* const listed = listed_.data();
  std::size_t count = 0;
  if (keys.size() > bodies.count) {
    count = bodies.count;
    std::iota(listed, listed + count, 0);
  } else {
    std::uint8_t* const is_listed = is_listed_.data();
    // No predictor can tell which bodies have been seen, so this has no branch.
    for (const std::uint64_t key : keys) {
      for (const std::uint32_t body : {first_of(key), second_of(key)}) {
        listed[count] = body;
        count += 1 - std::exchange(is_listed[body], 1);
      }
    }
  }
  tasks.for_chunks(count, 1024, [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
    place(scene, {listed + begin, listed + end});
  });
}

void ContactFinder::find(const Scene& scene, const Request& request, const Tasks& tasks,
                         Counters& counters, std::vector<Contact>& contacts) {
  const std::span<const std::uint64_t> keys = request.keys;
  constexpr std::size_t pairs_per_chunk = 1024;
  if (scene.census.polygons > 0) {
    place_polygons(scene, keys, tasks);
  }
  const std::size_t chunks = Tasks::chunks(keys.size(), pairs_per_chunk);
  if (!tasks.parallel_for || chunks < 2) {
    contacts.clear();
    Search(*this, scene, request, workers_.front(), contacts).run(tasks.simd);
    counters.narrow_checks += workers_.front().checks;
    return;
  }
  workers_.resize(std::max(workers_.size(), chunks));
  tasks.for_chunks(
      keys.size(), pairs_per_chunk, [&](std::size_t chunk, std::size_t begin, std::size_t end) {
        Worker& worker = workers_[chunk];
        worker.contacts.clear();
        const Request part{keys.subspan(begin, end - begin), request.warm_starts, request.dt};
        Search(*this, scene, part, worker, worker.contacts).run(tasks.simd);
      });
  std::size_t count = 0;
  for (Worker& worker : std::span(workers_).first(chunks)) {
    worker.first = std::exchange(count, count + worker.contacts.size());
    counters.narrow_checks += worker.checks;
  }
  contacts.resize(count);
  tasks.for_each(chunks, [&](std::size_t chunk) {
    std::ranges::copy(workers_[chunk].contacts, contacts.data() + workers_[chunk].first);
  });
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
