#include "fields.hpp"

namespace invar2d::python {
namespace {

nb::dict properties_of(nb::handle self) {
  nb::dict values;
  for (const nb::handle item : self.type().attr("__dict__").attr("items")()) {
    if (nb::isinstance(item[1], nb::builtins()["property"])) {
      values[item[0]] = nb::getattr(self, item[0]);
    }
  }
  return values;
}

nb::str shown(nb::handle self) {
  nb::list pieces;
  for (const auto [name, value] : properties_of(self)) {
    pieces.append(nb::str("{}={!r}").format(name, value));
  }
  return nb::str("{}({})").format(self.type().attr("__name__"), nb::str(", ").attr("join")(pieces));
}

bool are_equal(nb::handle self, nb::handle other) {
  return self.type().is(other.type()) && properties_of(self).equal(properties_of(other));
}

/// Of the properties that have one, which a list has not.
Py_hash_t hash_of(nb::handle self) {
  nb::list hashable;
  for (const nb::handle value : properties_of(self).values()) {
    if (!value.attr("__hash__").is_none()) {
      hashable.append(value);
    }
  }
  return nb::hash(nb::tuple(hashable));
}

}  // namespace

void compare_by_properties(nb::handle type) {
  nb::cpp_function_def(shown, nb::scope(type), nb::name("__repr__"), nb::is_method());
  nb::cpp_function_def(are_equal, nb::scope(type), nb::name("__eq__"), nb::is_method(),
                       nb::arg("other").none());
  nb::cpp_function_def([](nb::handle self, nb::handle /*memo*/) { return nb::borrow(self); },
                       nb::scope(type), nb::name("__deepcopy__"), nb::is_method(),
                       nb::sig("def __deepcopy__(self, memo: object) -> typing.Self"));
  nb::cpp_function_def(hash_of, nb::scope(type), nb::name("__hash__"), nb::is_method());
}

nb::object reduced_to_properties(nb::handle self) {
  return nb::make_tuple(self.type(), nb::tuple(properties_of(self).values()));
}

}  // namespace invar2d::python
