#pragma once

#include "casters.hpp"

namespace invar2d::python {

/// A NumPy array of records, one for each body.
struct StateArray {
  nb::object array;
};

[[nodiscard]] StateArray read_states(const World& world, std::span<const BodyId> bodies);
/// A bad row changes nothing.
void write_states(World& world, const StateArray& states, Account account);

}  // namespace invar2d::python

template <>
struct nanobind::detail::type_caster<invar2d::python::StateArray> {
  NB_TYPE_CASTER(invar2d::python::StateArray, const_name("numpy.typing.NDArray[numpy.void]"))
  bool from_python(handle source, uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    value.array = borrow(source);
    return true;
  }
  static handle from_cpp(const Value& given, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    return given.array.inc_ref();
  }
};
