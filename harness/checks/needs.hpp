#pragma once

namespace invar2d::harness {

/// What the world works out only if something listens.
struct Needs {
  bool contact_events = false;
  bool body_books = false;
};

}  // namespace invar2d::harness
