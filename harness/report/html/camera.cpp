#include "report/html/camera.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "report/html/frame_store.hpp"
#include "report/html/islands.hpp"
#include "session/session.hpp"
#include "trace/trace.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_families = 64;
constexpr std::size_t most_readouts = 32;

std::string readout_text(bool flag) { return flag ? "yes" : "no"; }
std::string readout_text(std::int64_t number) { return std::to_string(number); }
std::string readout_text(double number) { return fmt::format("{:.4g}", number); }
std::string readout_text(const Vec2& vector) {
  return fmt::format("{:.4g}, {:.4g}", vector.x(), vector.y());
}

void add_overlays(const Session& session, std::span<const Touch> touches, Frame& frame) {
  const World& world = session.world();
  for (const Touch& touch : touches) {
    frame.contacts.push_back({{key_of_handle(touch.a), key_of_handle(touch.b)},
                              touch.point,
                              touch.normal,
                              {touch.part_a, touch.part_b},
                              touch.sensor,
                              touch.force});
  }
  std::map<JointId, std::string_view> names;
  for (const auto& [name, joint] : session.named_joints()) {
    names[joint] = name;
  }
  for (const JointId joint : world.joints()) {
    const JointState state = world.state(joint);
    frame.joints.push_back({key_of_handle(joint),
                            std::string(names[joint]),
                            state.type,
                            {key_of_handle(state.a), state.b ? key_of_handle(*state.b) : 0},
                            {state.anchor_a, state.anchor_b},
                            state.length,
                            state.force.norm()});
  }
}

void add_game(const Session& session, Frame& frame) {
  if (session.rules() == nullptr) {
    return;
  }
  for (Figure& figure : session.rules()->figures(session.world())) {
    frame.figures.push_back({std::move(figure.points), figure.closed});
  }
  for (const GameValue& value : report_game(*session.rules())) {
    if (frame.game.size() < most_readouts) {
      frame.game.push_back(
          {value.name,
           std::visit([](const auto& plain) { return readout_text(plain); }, value.value)});
    }
  }
}

}  // namespace

std::vector<Candidate> candidates_in(const Session& session) {
  const World& world = session.world();
  const std::vector<BodyId> bodies = world.bodies();
  std::vector<Candidate> candidates;
  candidates.reserve(bodies.size());
  for (const BodyId body : bodies) {
    candidates.push_back({world.name(body), world.state(body).position});
  }
  return candidates;
}

std::vector<Candidate> candidates_in(const TraceStep& rows) {
  std::vector<Candidate> candidates;
  candidates.reserve(rows.states.size());
  for (const TraceRow& row : rows.states) {
    candidates.push_back({row.id, {row[Column::x], row[Column::y]}});
  }
  return candidates;
}

std::shared_ptr<const Actor> Camera::share(Actor actor) {
  std::shared_ptr<const Actor>& known = cast_[actor.key];
  if (!known || known->role != actor.role) {
    actor.tint = tint_of(actor);
    known = std::make_shared<const Actor>(std::move(actor));
  }
  return known;
}

void Camera::forget_the_unseen(const Frame& frame) {
  if (cast_.size() > 2 * frame.bodies.size()) {
    cast_.clear();
    for (const Sighting& body : frame.bodies) {
      cast_.emplace(body.actor->key, body.actor);
    }
  }
}

/// A group, or else a population, has one colour.
std::size_t Camera::tint_of(const Actor& actor) {
  if (actor.role.type == BodyType::fixed) {
    return 0;
  }
  const std::size_t mark = actor.name.find('#');
  const std::string& group = actor.role.group;
  const std::string family =
      group.empty() && mark != std::string::npos ? actor.name.substr(0, mark) : group;
  const std::size_t place =
      std::find(families_.begin(), families_.end(), family) - families_.begin();
  if (place == families_.size() && place < most_families) {
    families_.push_back(family);
  }
  return place % tint_count;
}

Frame Camera::shoot(const Session& session, std::size_t limit, const Focus& focus) {
  const World& world = session.world();
  std::vector<BodyId> bodies = world.bodies();
  Frame frame{session.steps(), bodies.size()};
  if (bodies.size() > limit) {
    std::vector<BodyId> chosen;
    for (const std::size_t k : choose_bodies(candidates_in(session), limit, focus)) {
      chosen.push_back(bodies[k]);
    }
    bodies = std::move(chosen);
  }
  const std::vector<Touch> touches = world.touches();
  const std::vector<std::uint32_t> islands = island_labels(world, touches);
  frame.bodies.reserve(bodies.size());
  for (const BodyId body : bodies) {
    const BodyState state = world.state(body);
    const BodyDef def = world.describe(body);
    Actor actor{.key = key_of_handle(body),
                .name = def.name,
                .radius = def.shape.radius(),
                .shape = def.shape,
                .role = role_of(def)};
    frame.bodies.push_back(
        {share(std::move(actor)),
         {state.position.x(), state.position.y(), state.angle, state.velocity.x(),
          state.velocity.y(), state.spin, state.mass, state.inertia},
         state.asleep,
         islands[body.index]});
  }
  add_overlays(session, touches, frame);
  add_game(session, frame);
  limit_overlays(frame, limit);
  forget_the_unseen(frame);
  return frame;
}

Frame Camera::shoot(const TraceStep& rows, std::size_t limit, const Focus& focus) {
  Frame frame{rows.step, rows.states.size()};
  for (const std::size_t k : choose_bodies(candidates_in(rows), limit, focus)) {
    const TraceRow& row = rows.states[k];
    const BodyType type =
        row.is_static || std::isinf(row[Column::mass]) ? BodyType::fixed : BodyType::dynamic;
    // A body may grow, and an id may go to another: each size, to 3%, is an actor of its own.
    constexpr unsigned finer_bits = 47;
    const std::uint64_t size = std::bit_cast<std::uint64_t>(row[Column::radius]) >> finer_bits;

    const std::uint64_t key = XXH3_64bits_withSeed(row.id.data(), row.id.size(), size) | 1U;
    const double radius = row[Column::radius] > 0
                              ? row[Column::radius]
                              : std::sqrt(2 * row[Column::inertia] / row[Column::mass]);
    Actor actor{.key = key,
                .name = row.id,
                .radius = std::isfinite(radius) ? radius : 0,
                .role = {.type = type}};
    frame.bodies.push_back(
        {share(std::move(actor)),
         {row[Column::x], row[Column::y], row[Column::angle], row[Column::vx], row[Column::vy],
          row[Column::spin], row[Column::mass], row[Column::inertia]},
         row.is_asleep});
  }
  forget_the_unseen(frame);
  return frame;
}

}  // namespace invar2d::harness
