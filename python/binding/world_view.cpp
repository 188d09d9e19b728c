// All that leaves a world as it is.

#include <invar2d/detail/gate.hpp>
#include <invar2d/interpolation.hpp>
#include <invar2d/queries.hpp>

#include "access.hpp"
#include "keywords.hpp"
#include "parts.hpp"
#include "state_array.hpp"

namespace invar2d::python {
namespace {

using namespace nb::literals;

/// Python gets a copy, which no later step can pull away.
template <class Result, class... Arguments>
auto reading(Result (World::*method)(Arguments...) const) {
  return [method](const WorldView& self, Arguments... arguments) -> std::decay_t<Result> {
    return ((*self.read()).*method)(arguments...);
  };
}

template <class Result>
using OfBody = Result (World::*)(BodyId) const;
template <class Result>
using OfJoint = Result (World::*)(JointId) const;

/// For a function that takes either kind of handle.
template <class Ask>
auto of_handle(Ask ask) {
  return [ask](const WorldView& self, std::uint64_t handle) {
    const auto world = self.read();
    return detail::with_unpacked(handle, [&](auto id) { return ask(*world, id); });
  };
}

nb::bytes encoded(const Snapshot& snapshot) {
  const std::vector<std::uint8_t> bytes = snapshot.encode();
  return nb::bytes(bytes.data(), bytes.size());
}

Snapshot decoded(const nb::bytes& data) {
  return Snapshot::decode({static_cast<const std::uint8_t*>(data.data()), data.size()});
}

/// What fails the gate, as lines. None if it passes.
std::string gate_failures(const WorldView& view) {
  const auto world = view.read();
  // It throws if the laws are off, in which case they would all seem to hold.
  static_cast<void>(world->law_finding(Law::energy));
  return detail::gate_failures(*world, {});
}

void bind_snapshot(nb::module_& module) {
  nb::class_<Snapshot>(module, "Snapshot",
                       "All that a world's future depends on, but for its definition.")
      .def("encode", encoded, "A form that is the same on every machine.")
      .def_static("decode", decoded, "data"_a, "Raises Error if the bytes are damaged.")
      .def("__getstate__", encoded)
      .def("__setstate__",
           [](Snapshot* self, const nb::bytes& data) { new (self) Snapshot(decoded(data)); })
      .def("differences", &Snapshot::differences, "other"_a,
           "The hashed fields whose bits differ, bodies first.");
}

void bind_bodies(nb::class_<WorldView>& view) {
  view.def("bodies", reading(&World::bodies), "Their handles, in a fixed order.")
      .def("joints", reading(&World::joints), "Their handles, in a fixed order.")
      .def_prop_ro("dynamic_body_count", reading(&World::dynamic_body_count))
      .def("exists",
           of_handle([](const World& world, auto handle) { return world.exists(handle); }),
           "handle"_a, "Of a body or a joint. Any other use of a stale handle raises Error.")
      .def("user_data",
           of_handle([](const World& world, auto handle) { return world.user_data(handle); }),
           "handle"_a, "Of a body or a joint.")
      .def("find", reading(&World::find), "name"_a, "The first body of that name.")
      .def("name", reading(&World::name), "body"_a, "For people and reports.")
      .def("group", reading(&World::group), "body"_a, "For ignore and pairs.")
      .def("shape", reading(&World::shape), "body"_a, "About its centroid, and not turned.")
      .def(
          "describe",
          [](const WorldView& self, BodyId body) {
            return keywords_of(self.read()->describe(body), body_keywords);
          },
          "body"_a, "The keywords with which spawn makes the body again as it is now.")
      .def("state", reading(OfBody<BodyState>{&World::state}), "body"_a,
           "Of one body. For many, states is far quicker.")
      .def("joint_state", reading(OfJoint<JointState>{&World::state}), "joint"_a,
           "Where it is, and what it carries.")
      .def(
          "states",
          [](const WorldView& self, const std::optional<Many<BodyId>>& bodies) {
            const auto world = self.read();
            return read_states(*world, bodies ? bodies->items : world->bodies());
          },
          "bodies"_a = nb::none(),
          "A new array with a record for each of those bodies, or for all.\n\nIts fields are body, "
          "position, angle, velocity, spin, mass, inertia and asleep.");
}

using Accepts = std::optional<std::function<nb::object(BodyId)>>;

QueryFilter filter_of(bool sensors, const Accepts& accepts) {
  QueryFilter filter{sensors};
  if (accepts) {
    filter.accepts = [&accepts](BodyId body) {
      return static_cast<bool>(nb::bool_((*accepts)(body)));
    };
  }
  return filter;
}

/// A query, with the two keywords of its filter.
template <class... Arguments, class Query, class... Names>
void def_query(nb::class_<WorldView>& view, const char* name, Query query, const Names&... names) {
  view.def(
      name,
      [query](const WorldView& self, Arguments... arguments, bool sensors, const Accepts& accepts) {
        return query(*self.read(), arguments..., filter_of(sensors, accepts));
      },
      names..., nb::kw_only(), "sensors"_a = false, "accepts"_a = nb::none());
}

void bind_queries(nb::class_<WorldView>& view) {
  def_query<Vec2, Vec2>(
      view, "cast_ray",
      nb::overload_cast<const World&, const Vec2&, const Vec2&, const QueryFilter&>(&cast_ray),
      "The first hit, among the bodies that accepts is true of.", "start"_a, "end"_a);
  def_query<const Shape&, const Pose&, Vec2>(view, "cast_shape", &cast_shape,
                                             "The first hit of a shape that moves without turning.",
                                             "shape"_a, "start"_a, "end"_a);
  def_query<Vec2>(view, "overlap_point", &overlap_point, "The bodies that hold the point.",
                  "point"_a);
  def_query<Vec2, Vec2>(
      view, "overlap_box",
      [](const World& world, const Vec2& low, const Vec2& high, const QueryFilter& filter) {
        return overlap_box(world, {low, high}, filter);
      },
      "The bodies that reach into the box, whose sides may be infinite.", "low"_a, "high"_a);
  def_query<const Shape&, const Pose&>(view, "overlap_shape", &overlap_shape,
                                       "The bodies that the shape would overlap.", "shape"_a,
                                       "pose"_a);
  view.def(
          "offset_between",
          [](const WorldView& self, const Vec2& start, const Vec2& end) {
            return offset_between(*self.read(), start, end);
          },
          "start"_a, "end"_a, "end − start; on a torus, to the nearest image.")
      .def(
          "interpolated",
          [](const WorldView& self, const Pose& before, const Pose& after, double fraction) {
            return interpolated(self.read()->def(), before, after, fraction);
          },
          "before"_a, "after"_a, "fraction"_a,
          "Where to draw between two steps, the short way round.")
      .def(
          "mirror_images",
          [](const WorldView& self, const Pose& pose, double radius) {
            return mirror_images(self.read()->def(), pose, radius);
          },
          "pose"_a, "radius"_a, "The other places to draw a body that lies on a seam of a torus.");
}

void bind_history(nb::class_<WorldView>& view) {
  view.def_prop_ro("steps", reading(&World::steps), "How many have finished.")
      .def("events", reading(&World::events), "Of the last finished step.")
      .def("pending_events", reading(&World::pending_events), "Of the step in progress.")
      .def("touches", reading(&World::touches), "The pairs that touched in the last step.")
      .def("deepest_overlap", reading(&World::deepest_overlap),
           "Between solid bodies, in the last step.")
      .def("audit", reading(&World::audit), "Of the last finished step.")
      .def("ledger", reading(&World::ledger), "Of all steps since the books were opened.")
      .def("law_finding", reading(&World::law_finding), "law"_a,
           "Of the last step. Needs the option laws.")
      .def("body_books", reading(&World::body_books), "body"_a, "Needs the option body_books.")
      .def(
          "transfers",
          [](const WorldView& self) {
            const std::span<const Transfer> all = self.read()->transfers();
            return std::vector(all.begin(), all.end());
          },
          "Needs the option body_books.")
      .def("counters", reading(&World::counters), "Of all steps.")
      .def("stage_seconds", reading(&World::stage_seconds), "All zero without the option timed.")
      .def_prop_ro("broad_phase", reading(&World::broad_phase), "The one in use.");
}

}  // namespace

void bind_world_view(nb::module_& module) {
  bind_snapshot(module);
  nb::class_<WorldView> view(module, "WorldView", "All of a world that only reads it.");
  view.def(
          "definition",
          [](const WorldView& self) { return keywords_of(self.read()->def(), world_keywords); },
          "The keywords with which World makes an empty one like it.")
      .def(
          "hash", [](const WorldView& self) { return hash_text(self.read()->hash()); },
          "Equal for worlds in the same state, on every machine.")
      .def(
          "save",
          [](const WorldView& self) {
            Snapshot snapshot;
            self.read()->save(snapshot);
            return snapshot;
          },
          "A moment to go back to. Events are not saved.");
  bind_bodies(view);
  bind_queries(view);
  bind_history(view);
  module.def("gate_failures", gate_failures, "world"_a);
}

}  // namespace invar2d::python
