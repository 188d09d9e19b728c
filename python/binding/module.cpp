#include "io/errors.hpp"
#include "io/text_file.hpp"
#include "parts.hpp"

namespace invar2d::python {
namespace {

void raise_as_error(const std::exception_ptr& thrown, void* error_type) {
  // A message may name a file whose name is no UTF-8.
  const auto raise = [&](const std::exception& error) {
    PyErr_SetString(static_cast<PyObject*>(error_type), harness::as_utf8(error.what()).c_str());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    raise(error);
  } catch (const harness::InputError& error) {
    raise(error);
  } catch (const harness::OutputError& error) {
    raise(error);
  }
}

}  // namespace
}  // namespace invar2d::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace invar2d;
  using namespace invar2d::python;
  // The defaults of its arguments keep its classes alive to the end.
  nb::set_leak_warnings(false);

  const std::string error_name = nb::cast<std::string>(module.attr("__name__")) + ".Error";
  PyObject* error_type = PyErr_NewExceptionWithDoc(
      error_name.c_str(), "Bad input, a stale handle, or a file that cannot be written.", nullptr,
      nullptr);
  module.attr("Error") = nb::handle(error_type);
  nb::register_exception_translator(raise_as_error, error_type);

  module.attr("VERSION") = INVAR2D_VERSION;
  module.attr("PHYSICS_REVISION") = physics_revision;
  module.attr("WALLS") = walls_id;
  module.attr("TILES") = tiles_id;
  bind_helpers(module);
  bind_readings(module);
  bind_values(module);
  bind_world_view(module);
  bind_world(module);
  bind_harness(module);
}
