#include "trace/ignored_bodies.hpp"

#include <utility>

#include "io/glob.hpp"

namespace invar2d::harness {

IgnoredBodies::IgnoredBodies(std::vector<std::string> globs)
    : globs_(std::move(globs)), used_(globs_.size()) {}

bool IgnoredBodies::has(const std::string& id) {
  bool found = false;
  for (std::size_t k = 0; k < globs_.size(); ++k) {
    // As a glob, "rock[1]" would not match itself.
    if ((!found || !used_[k]) && (id == globs_[k] || matches_glob(globs_[k], id))) {
      found = true;
      used_[k] = true;
    }
  }
  return found;
}

std::vector<std::string> IgnoredBodies::unused() const {
  std::vector<std::string> globs;
  for (std::size_t k = 0; k < globs_.size(); ++k) {
    if (!used_[k]) {
      globs.push_back(globs_[k]);
    }
  }
  return globs;
}

void IgnoredBodies::spawn_orphans(TraceStep& step, bool is_first) {
  const auto orphaned = [&](TraceRow& row) {
    const bool is_orphan = !row.parent.empty() && has(row.parent);
    if (is_orphan) {
      row.parent.clear();
    }
    return is_orphan;
  };
  std::unordered_set<std::string> booked = std::exchange(orphans_, {});
  for (TraceRow& event : step.events) {
    orphaned(event);
    if (event.kind == RowKind::spawn) {
      booked.insert(event.id);
    }
  }
  for (TraceRow& row : step.states) {
    if (!orphaned(row)) {
      continue;
    }
    orphans_.insert(row.id);
    if (!is_first && !booked.contains(row.id)) {
      // The spawn row brings in the state as it is, so the impulses would count twice.
      for (const Column column : {Column::jx, Column::jy, Column::jl, Column::work}) {
        row[column] = 0;
      }
      step.events.emplace_back(row).kind = RowKind::spawn;
    }
  }
}

}  // namespace invar2d::harness
