#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace invar2d::harness {

/// Takes the static bodies out of each step of a trace, as they are no part of the system.
class StaticBodies {
 public:
  using Standing = std::map<std::string, TraceRow, std::less<>>;

  /// With `massless_too`, a mass of 0 beside a radius says as much as an infinite one.
  explicit StaticBodies(bool massless_too) : massless_too_(massless_too) {}

  /// `before` has been through here. A body that turns static gets a removal, and one that is set
  /// free gets a spawn.
  void take_from(TraceStep& step, const TraceStep& before);

  /// Those that have a row in the last step.
  [[nodiscard]] std::span<const TraceRow> listed() const { return listed_; }
  /// Those of the step before it, and the standing ones that have just gone.
  [[nodiscard]] std::span<const TraceRow> earlier() const { return earlier_; }
  /// Those that were given once, in the first step or with their spawn, as a level may be.
  [[nodiscard]] const Standing& standing() const { return standing_; }
  /// Goes up whenever `standing` changes.
  [[nodiscard]] std::size_t revision() const { return revision_; }

 private:
  [[nodiscard]] bool looks_static(const TraceRow& row) const;
  [[nodiscard]] bool may_free_one(const TraceStep& step, const TraceStep& before) const;
  void sort_out(TraceStep& step, const TraceStep& before);
  void take_down(const std::string& id);
  void update_standing(const TraceStep& step, std::span<const TraceRow> events);

  bool massless_too_;
  bool is_first_ = true;
  std::vector<TraceRow> listed_;
  std::vector<TraceRow> earlier_;
  std::vector<TraceRow> fresh_;  ///< they will stand, unless the next step speaks of them
  Standing standing_;
  std::size_t revision_ = 0;
};

}  // namespace invar2d::harness
