#pragma once

#include <tuple>
#include <utility>

#include "casters.hpp"

// One list of a struct's fields gives its attributes, or its keywords.

namespace invar2d::python {

template <class Owner, class Type>
struct Field {
  using Value = Type;
  const char* name;
  Type Owner::*member;
  const char* doc;
};

template <class Owner, class Type>
constexpr Field<Owner, Type> field(const char* name, Type Owner::*member, const char* doc = "") {
  return {name, member, doc};
}

/// Gives a class that never changes `__repr__`, `__eq__` and `__hash__`, by all its properties.
void compare_by_properties(nb::handle type);

/// For pickle, if its properties are the arguments that make it.
nb::object reduced_to_properties(nb::handle self);

/// A class that can only be read.
template <class Struct, class... Fields>
nb::class_<Struct> bind_reading(nb::module_& module, const char* name, const char* doc,
                                const Fields&... fields) {
  nb::class_<Struct> type(module, name, doc);
  (type.def_prop_ro(
       fields.name, [member = fields.member](const Struct& self) { return self.*member; },
       fields.doc),
   ...);
  compare_by_properties(type);
  return type;
}

/// One that can be made too.
template <class Struct, class... Fields>
void bind_value(nb::module_& module, const char* name, const char* doc, const Fields&... fields) {
  const Struct usual;
  const auto make = [members = std::tuple(fields.member...)](Struct* self,
                                                             typename Fields::Value... values) {
    new (self) Struct;
    std::apply([&](auto... member) { ((self->*member = std::move(values)), ...); }, members);
  };
  bind_reading<Struct>(module, name, doc, fields...)
      .def("__init__", make, (nb::arg(fields.name) = usual.*fields.member)...)
      .def("__reduce__", reduced_to_properties,
           nb::sig("def __reduce__(self) -> tuple[typing.Any, ...]"));
}

}  // namespace invar2d::python
