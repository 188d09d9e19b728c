#pragma once

#include <cstdint>
#include <deque>

#include "session/run.hpp"

namespace invar2d::harness {

/// Rolls a session back and steps it again, as rollback netcode does. Whatever a saved state
/// leaves out stays ahead of the rest, and soon changes a hash.
class SyncTest {
 public:
  SyncTest(const RunSpec& spec, const Session& session);

  /// After each step. Leaves the session at the same step.
  void verify(Session& session);
  [[nodiscard]] const CheckResult& result() const { return result_; }

 private:
  struct Saved {
    SessionState state;
    std::uint64_t hash = 0;
  };

  void remember(const Session& session);
  void describe_mismatch(const Session& again, const Saved& first);

  const RunSpec& spec_;
  std::deque<Saved> saved_;  ///< the last steps, oldest first
  CheckResult result_;
};

}  // namespace invar2d::harness
