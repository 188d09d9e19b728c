// All that makes or changes a world.

#include <invar2d/character.hpp>

#include "access.hpp"
#include "keywords.hpp"
#include "parts.hpp"
#include "session/threads.hpp"
#include "state_array.hpp"

namespace invar2d::python {
namespace {

using namespace nb::literals;

struct Settings : WorldDef, Options {};

struct OwnWorld : WorldView {
  explicit OwnWorld(const Settings& settings)
      : own(std::make_shared<World>(settings, world_options(settings))) {
    world = own;
  }
  [[nodiscard]] Access::Claim<World> write() const { return access->write(*own); }

  std::shared_ptr<World> own;
};

using WorldClass = nb::class_<OwnWorld, WorldView>;

template <class Result, class... Arguments>
auto acting(Result (World::*method)(Arguments...)) {
  return [method](const OwnWorld& self, Arguments... arguments) {
    return ((*self.write()).*method)(arguments...);
  };
}

void bind_stepping(WorldClass& type) {
  def_step(type);
  type.def(
          "open_books", acting(&World::open_books),
          "Starts the ledger from the world as it stands. Call it once the first bodies are there.")
      .def(
          "simulate",
          [](const OwnWorld& self) {
            const auto world = self.write();
            without_interpreter_lock([&] { world->simulate(); });
          },
          "The first half of a step. Rules that react within the step act after it.")
      .def("finish_step", acting(&World::finish_step),
           "The second half: audits and counts the step.")
      .def("restore", acting(&World::restore), "snapshot"_a,
           "It must come from a world of the same definition. Drop the handles made since.");
}

void bind_lifetimes(WorldClass& type) {
  WithKeywords<BodyDef, const OwnWorld&>::def(
      type, "spawn", acting(&World::spawn), "Adds a body, and returns its handle.", body_keywords);
  WithKeywords<BodyChange, const OwnWorld&, BodyId>::def(
      type, "change",
      [](const OwnWorld& self, BodyId body, const BodyChange& change) {
        self.write()->change(body, change);
      },
      "The body keeps its handle, joints and contacts, and all that is left out.",
      body_change_keywords, "body"_a);
  WithKeywords<JointDef, const OwnWorld&, JointType, BodyId, std::optional<BodyId>>::def(
      type, "add_joint",
      [](const OwnWorld& self, JointType kind, BodyId a, std::optional<BodyId> b, JointDef def) {
        def.type = kind;
        def.a = a;
        def.b = b;
        return self.write()->add_joint(def);
      },
      "Joins a to b, or to the world, and returns a handle. Points are in the world.",
      joint_keywords, "type"_a, "a"_a, "b"_a = nb::none());
  WithKeywords<JointChange, const OwnWorld&, JointId>::def(
      type, "change_joint",
      [](const OwnWorld& self, JointId joint, const JointChange& change) {
        self.write()->change(joint, change);
      },
      "What is left out keeps its value.", joint_change_keywords, "joint"_a);
  type.def(
          "remove",
          [](const OwnWorld& self, std::uint64_t handle) {
            detail::with_unpacked(handle, [&](auto id) { self.write()->remove(id); });
          },
          "handle"_a, "A joint, or a body with its joints.")
      .def(
          "set_user_data",
          [](const OwnWorld& self, std::uint64_t handle, std::uint64_t data) {
            detail::with_unpacked(handle, [&](auto id) { self.write()->set_user_data(id, data); });
          },
          "handle"_a, "data"_a,
          "Of a body or a joint. Snapshots keep it, and the hash leaves it out.")
      .def("split", acting(&World::split), "body"_a, "line"_a = nb::none(),
           "Breaks the body by its rule, along the line or a seeded one, and returns the "
           "fragments.");
}

void bind_actions(WorldClass& type) {
  const auto point = "point"_a = nb::none();
  const auto input = "account"_a = Account::input;
  type.def("apply_impulse", acting(&World::apply_impulse), "body"_a, "impulse"_a, point, input,
           "At a point of the world, or else at the centroid.")
      .def("apply_angular_impulse", acting(&World::apply_angular_impulse), "body"_a, "impulse"_a,
           input, "It changes the spin alone.")
      .def("set_force", acting(&World::set_force), "body"_a, "force"_a, "torque"_a = 0.0,
           "Replaces those that act in every step.")
      .def("apply_force", acting(&World::apply_force), "body"_a, "force"_a, point,
           "For the next step alone.")
      .def("apply_torque", acting(&World::apply_torque), "body"_a, "torque"_a,
           "For the next step alone.")
      .def("damp", acting(&World::damp), "body"_a, "velocity_factor"_a, "spin_factor"_a = 1.0,
           "account"_a = Account::drag, "Multiplies velocity and spin.")
      .def(
          "set_velocity",
          [](const OwnWorld& self, BodyId body, const Vec2& velocity, std::optional<double> spin,
             Account account) {
            const auto world = self.write();
            world->set_velocity(body, velocity, spin.value_or(world->state(body).spin), account);
          },
          "body"_a, "velocity"_a, "spin"_a = nb::none(), input,
          "A spin that is left out stays. So does a static body.")
      .def("move", acting(&World::move), "body"_a, "pose"_a, input,
           "Puts the body there at once, whatever lies between.")
      .def(
          "set_states",
          [](const OwnWorld& self, const StateArray& states, Account account) {
            write_states(*self.write(), states, account);
          },
          "states"_a, input,
          "Takes records as states gives them, and moves each body and sets its velocity.\n\nMass, "
          "inertia and asleep are not read. A bad record changes nothing.")
      .def("bounce", acting(&World::bounce), "a"_a, "b"_a, "normal"_a, "restitution"_a = 1.0, point,
           "A frictionless impact along the normal from a to b. Returns the impulse.")
      .def(
          "move_and_slide",
          [](const OwnWorld& self, BodyId body, const Vec2& displacement,
             const std::optional<SlideOptions>& options) {
            return options ? move_and_slide(*self.write(), body, displacement, *options)
                           : move_and_slide(*self.write(), body, displacement);
          },
          "body"_a, "displacement"_a, "options"_a = nb::none(),
          "The character controller. With options, the next step completes the move.")
      .def(
          "settle",
          [](const OwnWorld& self, BodyId body, const std::optional<SlideResult>& move,
             const SlideOptions& options) {
            return settle(*self.write(), body, move.value_or(SlideResult{}), options);
          },
          "body"_a, "move"_a.none(), "options"_a,
          "After that step: frees the body, and returns the move brought up to date.");
  WithKeywords<Tampering, const OwnWorld&, BodyId>::def(
      type, "tamper", acting(&World::tamper),
      "Adds these off the books, to prove that a gate can fail.", tampering_keywords, "body"_a);
}

}  // namespace

WorldOptions world_options(const Options& options) {
  WorldOptions all{.broad_phase = options.broad_phase,
                   .simd = options.simd,
                   .contact_events = options.contact_events,
                   .body_books = options.body_books,
                   .laws = options.laws};
  if (options.threads != 1) {
    all.parallel_for = harness::make_parallel_for(
        options.threads == 0 ? harness::available_threads() : options.threads);
  }
  if (options.timed) {
    all.stopwatch = [] {
      return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
          .count();
    };
  }
  return all;
}

void bind_world(nb::module_& module) {
  WorldClass type(module, "World",
                  "Rigid bodies and their books. A call that raises Error changes nothing.");
  WithKeywords<Settings, OwnWorld*>::def(
      type, "__init__",
      [](OwnWorld* self, const Settings& settings) { new (self) OwnWorld(settings); },
      "An empty world.", std::tuple_cat(world_keywords, option_keywords));
  bind_stepping(type);
  bind_lifetimes(type);
  bind_actions(type);
}

}  // namespace invar2d::python
