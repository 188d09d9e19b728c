#include "integrate/drift.hpp"

#include "dynamics/booking.hpp"
#include "integrate/integrate.hpp"
#include "math/lanes.hpp"

namespace invar2d::detail {

void Drift::plan(const Context& context, double time) {
  const Bodies& bodies = context.bodies;
  const std::size_t count = bodies.padded_count();
  for (auto* column : {&destinations_.x, &destinations_.y, &destinations_.angle}) {
    column->resize(count);
  }
  const Ranges* ranges = context.scene.neighbours.ranges();
  chunks_.resize(Tasks::chunks(count, bodies_per_chunk));
  const auto drift_chunk = [&](std::size_t chunk, std::size_t begin, std::size_t end) {
    DriftJob job{&bodies,
                 destinations_.x.data(),
                 destinations_.y.data(),
                 destinations_.angle.data(),
                 time,
                 context.dt,
                 context.scene.census.thinnest,
                 context.scene.census.polygons > 0};
    if (ranges != nullptr) {
      job.low_x = ranges->low_x.data();
      job.low_y = ranges->low_y.data();
      job.high_x = ranges->high_x.data();
      job.high_y = ranges->high_y.data();
      job.origin = ranges->origin;
    }
    job.begin = begin;
    job.end = end;
    job.escaped = &chunks_[chunk].escaped;
    job.fast = &chunks_[chunk].fast;
    job.escaped->clear();
    job.fast->clear();
    drift_bodies(job, context.tasks.simd);
  };
  context.tasks.for_chunks(count, bodies_per_chunk, drift_chunk);
  Chunk& first = chunks_.front();
  for (const Chunk& chunk : std::span(chunks_).subspan(1)) {
    first.escaped.insert(first.escaped.end(), chunk.escaped.begin(), chunk.escaped.end());
    first.fast.insert(first.fast.end(), chunk.fast.begin(), chunk.fast.end());
  }
}

void Drift::arrive(Bodies& bodies) {
  bodies.x.swap(destinations_.x);
  bodies.y.swap(destinations_.y);
  bodies.angle.swap(destinations_.angle);
}

void Drift::plan(const Bodies& bodies, std::span<const std::uint32_t> some, double time) {
  for (const std::uint32_t body : some) {
    destinations_.x[body] = bodies.x[body] + time * bodies.velocity_x[body];
    destinations_.y[body] = bodies.y[body] + time * bodies.velocity_y[body];
    destinations_.angle[body] = bodies.angle[body] + time * bodies.spin[body];
  }
}

void Drift::arrive(Bodies& bodies, std::span<const std::uint32_t> some) const {
  for (const std::uint32_t body : some) {
    bodies.set_position(body, destinations_.position(body));
    bodies.angle[body] = destinations_.angle[body];
  }
}

void wrap_around(Context& context) {
  Bodies& bodies = context.bodies;
  const V2 size = context.scene.setup.size;
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    const V2 place = bodies.position(body);
    if (!(place.x < 0 || place.x >= size.x || place.y < 0 || place.y >= size.y) ||
        !bodies.has(body, flag::moves)) {
      continue;
    }
    const auto inside = [](double coordinate, double period) {
      const double rest = std::fmod(coordinate, period);
      const double wrapped = rest < 0 ? rest + period : rest;
      return wrapped == period ? 0 : wrapped;
    };
    const V2 wrapped{inside(place.x, size.x), inside(place.y, size.y)};
    const V2 jump = wrapped - place;
    bodies.set_position(body, wrapped);
    if (bodies.is_dynamic(body)) {
      book_displacement(context, body, jump, Account::wrap);
    }
    const V2 laps = -nearest_shift(context.scene.setup, jump);
    context.scene.joint_graph.for_each_joint(body, [&](std::uint32_t slot) {
      Joint& joint = context.joints[slot];
      joint.shift += joint.a == body ? laps : -laps;
    });
  }
}

}  // namespace invar2d::detail
