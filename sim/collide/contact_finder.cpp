#include "collide/contact_finder.hpp"

#include <algorithm>

#include "model/joints.hpp"

namespace invar2d::detail {
namespace {

/// Calls `visit` with each image of b that a's bounding circle may reach.
template <class Visit>
void for_each_near_image(const Scene& scene, Encounter& pair, const Visit& visit) {
  if (!scene.setup.wraps || pair.b < first_body_slot) {
    visit();
    return;
  }
  const V2 offset = pair.frame_b.origin - pair.frame_a.origin;
  const double reach =
      (1 + speculative_share) * (scene.bodies.radius[pair.a] + scene.bodies.radius[pair.b]);
  if (2 * reach < std::min(scene.setup.size.x, scene.setup.size.y)) {
    pair.shift = nearest_shift(scene.setup, offset);
    visit();
    return;
  }
  for_each_image(scene.setup, V2{-reach, -reach} - offset, V2{reach, reach} - offset,
                 [&](V2 shift) {
                   pair.shift = shift;
                   visit();
                 });
}

}  // namespace

void ContactFinder::turn_polygons(const Bodies& bodies, std::span<const std::uint64_t> keys) {
  turns_.resize(bodies.count);
  for (const std::uint64_t key : keys) {
    for (const std::uint32_t body : {first_of(key), second_of(key)}) {
      if (bodies.has(body, flag::polygon) && turns_[body].angle != bodies.angle[body]) {
        turns_[body] = {bodies.angle[body], rotation_of(bodies.angle[body] + 0.0)};
      }
    }
  }
}

void ContactFinder::collide(const Scene& scene, std::span<const std::uint64_t> keys,
                            std::span<const WarmStart> resting, bool simd, Worker& worker,
                            std::vector<Contact>& contacts) const {
  const Bodies& bodies = scene.bodies;
  const auto frame = [&](std::uint32_t body) {
    return Frame{bodies.position(body),
                 bodies.has(body, flag::polygon) ? turns_[body].rotation : Rotation{}};
  };
  worker.checks = 0;
  worker.narrow.start(simd);
  auto rested = std::partition_point(resting.begin(), resting.end(), [&](const WarmStart& warm) {
    return !keys.empty() && warm.key() < keys.front();
  });
  const std::size_t lead = bodies.prefetch_lead();
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (lead > 0 && index + lead < keys.size()) {
      bodies.prefetch_place(first_of(keys[index + lead]));
      bodies.prefetch_place(second_of(keys[index + lead]));
    }
    const std::uint64_t key = keys[index];
    const std::uint32_t a = first_of(key);
    const std::uint32_t b = second_of(key);
    if (!may_touch(scene, a, b)) {
      continue;
    }
    double margin = touch_share;
    for (; rested != resting.end() && rested->key() <= key; ++rested) {
      if (rested->key() == key) {
        margin = std::max(margin, rested->loaded() ? speculative_share : slop_share);
      }
    }
    Encounter pair{a, b, frame(a), frame(b), {}};
    for_each_near_image(scene, pair, [&] {
      ++worker.checks;
      worker.narrow.collide_soon(scene, pair, margin, contacts);
    });
  }
  worker.narrow.finish(contacts);
}

void ContactFinder::find(const Scene& scene, std::span<const std::uint64_t> keys,
                         std::span<const WarmStart> resting, const Tasks& tasks, Counters& counters,
                         std::vector<Contact>& contacts) {
  constexpr std::size_t pairs_per_chunk = 1024;
  if (scene.census.polygons) {
    turn_polygons(scene.bodies, keys);
  }
  contacts.clear();
  const std::size_t chunks = Tasks::chunks(keys.size(), pairs_per_chunk);
  if (!tasks.parallel_for || chunks < 2) {
    collide(scene, keys, resting, tasks.simd, workers_.front(), contacts);
    counters.narrow_checks += workers_.front().checks;
    return;
  }
  workers_.resize(std::max(workers_.size(), chunks));
  tasks.for_chunks(keys.size(), pairs_per_chunk,
                   [&](std::size_t chunk, std::size_t begin, std::size_t end) {
                     Worker& worker = workers_[chunk];
                     worker.contacts.clear();
                     collide(scene, keys.subspan(begin, end - begin), resting, tasks.simd, worker,
                             worker.contacts);
                   });
  for (const Worker& worker : std::span(workers_).first(chunks)) {
    contacts.insert(contacts.end(), worker.contacts.begin(), worker.contacts.end());
    counters.narrow_checks += worker.checks;
  }
}

bool ContactFinder::overlap(const Scene& scene, std::uint64_t key, double depth_share) {
  const std::uint32_t a = first_of(key);
  const std::uint32_t b = second_of(key);
  Encounter pair{a, b, frame_of(scene.bodies, a), frame_of(scene.bodies, b), {}};
  const double depth = depth_share * pair_thickness(scene.bodies, a, b);
  bool found = false;
  for_each_near_image(
      scene, pair, [&] { found = found || workers_.front().narrow.overlap(scene, pair, depth); });
  return found;
}

void ContactFinder::untangle(const Scene& scene, std::vector<std::uint64_t>& entangled) {
  std::erase_if(entangled, [&](std::uint64_t key) { return !overlap(scene, key, 0); });
}

}  // namespace invar2d::detail
