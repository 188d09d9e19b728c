#include "session/sync_test.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace invar2d::harness {

SyncTest::SyncTest(const RunSpec& spec, const Session& session)
    : spec_(spec), result_{.metric = "sync_test", .value = 1, .min = 1, .max = 1, .is_flag = true} {
  remember(session);
}

void SyncTest::verify(Session& session) {
  remember(session);
  session.restore(saved_.front().state);
  for (std::size_t k = 1; k < saved_.size(); ++k) {
    session.step();
    if (session.hash() != saved_[k].hash) {
      describe_mismatch(session, saved_[k]);
      session.restore(saved_.back().state);
      return;
    }
  }
}

void SyncTest::remember(const Session& session) {
  if (saved_.size() > spec_.sync_test) {
    // The oldest gives its memory to the newest.
    saved_.push_back(std::move(saved_.front()));
    saved_.pop_front();
  } else {
    saved_.emplace_back();
  }
  session.save(saved_.back().state);
  saved_.back().hash = session.hash();
}

void SyncTest::describe_mismatch(const Session& again, const Saved& first) {
  Session original(spec_.scenario, spec_.input, spec_.games, spec_.options);
  original.restore(first.state);
  const std::vector<Difference> found = differences(original, again);

  constexpr std::size_t most_named = 8;
  std::vector<std::string>& bodies = result_.bodies;
  for (const Difference& difference : found) {
    if (!difference.body.empty() && bodies.size() < most_named &&
        std::find(bodies.begin(), bodies.end(), difference.body) == bodies.end()) {
      bodies.push_back(difference.body);
    }
  }
  result_.passed = false;
  result_.value = 0;
  result_.step = again.steps() - 1;
  result_.note = "after a rollback the step came out differently";
  if (!found.empty()) {
    result_.note += fmt::format(": {} was {}, then {}", found[0].field, found[0].a, found[0].b);
  }
  if (again.rules() != nullptr) {
    result_.note += "; does the game's `state` name every member that changes?";
  }
}

}  // namespace invar2d::harness
