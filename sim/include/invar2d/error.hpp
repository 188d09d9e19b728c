#pragma once

#include <stdexcept>

namespace invar2d {

/// A call was refused: a bad shape or value, or a stale handle. The call changed nothing.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace invar2d
