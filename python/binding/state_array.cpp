#include "state_array.hpp"

#include <cmath>

namespace invar2d::python {
namespace {

struct StateRow {
  std::uint64_t body;
  double x, y, angle, velocity_x, velocity_y, spin, mass, inertia;
  bool asleep;
};

struct NumPy {
  nb::handle empty;
  nb::handle require;
  nb::handle row_type;
};

/// Imported at its first use, and kept to the end. A static's own guard could deadlock with the
/// interpreter lock, which an import lets go of.
const NumPy& numpy() {
  static NumPy found;
  if (!found.empty.is_valid()) {
    const nb::module_ module = nb::module_::import_("numpy");
    nb::list columns;
    columns.append(nb::make_tuple("body", "u8"));
    for (const std::string_view name :
         {"position", "angle", "velocity", "spin", "mass", "inertia"}) {
      columns.append(
          nb::make_tuple(name, name == "position" || name == "velocity" ? "(2,)f8" : "f8"));
    }
    columns.append(nb::make_tuple("asleep", "?"));
    found = {nb::getattr(module, "empty").release(), nb::getattr(module, "require").release(),
             module.attr("dtype")(columns, nb::arg("align") = true).release()};
  }
  return found;
}

/// They last as long as the array does.
std::span<StateRow> rows_of(nb::handle array) {
  Py_buffer buffer;
  if (PyObject_GetBuffer(array.ptr(), &buffer, PyBUF_SIMPLE) != 0) {
    throw nb::python_error();
  }
  const std::span rows(static_cast<StateRow*>(buffer.buf),
                       static_cast<std::size_t>(buffer.len) / sizeof(StateRow));
  PyBuffer_Release(&buffer);
  return rows;
}

}  // namespace

StateArray read_states(const World& world, std::span<const BodyId> bodies) {
  const nb::object array = numpy().empty(bodies.size(), numpy().row_type);
  StateRow* row = rows_of(array).data();
  for (const BodyId body : bodies) {
    const BodyState state = world.state(body);
    *row++ = {detail::packed(body), state.position.x(), state.position.y(), state.angle,
              state.velocity.x(),   state.velocity.y(), state.spin,         state.mass,
              state.inertia,        state.asleep};
  }
  return {array};
}

void write_states(World& world, const StateArray& states, Account account) {
  if (!numpy().row_type.equal(nb::getattr(states.array, "dtype", nb::none()))) {
    throw nb::type_error("states must be an array as World.states() gives it, or rows of one");
  }
  const nb::object array = numpy().require(states.array, numpy().row_type, "CA");
  const std::span<const StateRow> rows = rows_of(array);
  for (const StateRow& row : rows) {
    static_cast<void>(world.shape(detail::unpacked_body(row.body)));
    for (const double value : {row.x, row.y, row.angle, row.velocity_x, row.velocity_y, row.spin}) {
      if (!std::isfinite(value)) {
        throw Error("the state in row " + std::to_string(&row - rows.data()) + " must be finite");
      }
    }
  }
  // Either call would wake the body, so neither is made in vain.
  for (const StateRow& row : rows) {
    const BodyId body = detail::unpacked_body(row.body);
    const BodyState now = world.state(body);
    if (const Vec2 position(row.x, row.y); position != now.position || row.angle != now.angle) {
      world.move(body, {position, row.angle}, account);
    }
    if (const Vec2 velocity(row.velocity_x, row.velocity_y);
        velocity != now.velocity || row.spin != now.spin) {
      world.set_velocity(body, velocity, row.spin, account);
    }
  }
}

}  // namespace invar2d::python
