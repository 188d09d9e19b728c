#pragma once

#include <string>

#include "io/errors.hpp"

namespace invar2d::test {

/// The message of the `InputError` that `call` throws.
template <class Call>
std::string refusal_of(const Call& call) {
  try {
    (void)call();
  } catch (const harness::InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace invar2d::test
