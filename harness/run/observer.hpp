#pragma once

namespace invar2d::harness {

class Session;
struct Report;

/// What the world works out only if something listens.
struct Needs {
  bool contact_events = false;
  bool body_books = false;
};

/// Watches a run, and changes nothing in it.
class Observer {
 public:
  virtual ~Observer() = default;

  [[nodiscard]] virtual Needs needs() const { return {}; }
  /// The first state: after 0 steps, or where a replay has sought to.
  virtual void start(const Session& /*session*/) {}
  /// Step `session.steps() - 1` has just finished, and `World::events` tells of it.
  virtual void after_step(const Session& /*session*/) {}
  /// Return true to end the run here, as if the scenario had no more steps.
  [[nodiscard]] virtual bool done() const { return false; }
  /// The report is complete, blame included. Not called if the run throws.
  virtual void end(const Session& /*session*/, const Report& /*report*/) {}
};

}  // namespace invar2d::harness
