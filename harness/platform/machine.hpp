#pragma once

#include <string>

namespace invar2d::harness {

/// The architecture and, if the system tells it, the model.
[[nodiscard]] std::string cpu_name();

}  // namespace invar2d::harness
