#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "trace/trace.hpp"

namespace invar2d::harness {

using RowsById = std::unordered_map<std::string_view, const TraceRow*>;

/// Takes the static bodies out of each step of a trace, as they are no part of the system.
class StaticBodies {
 public:
  /// With `massless_too`, a mass of 0 beside a radius says as much as an infinite one.
  explicit StaticBodies(bool massless_too) : massless_too_(massless_too) {}

  /// `before` has been through here. A body that turns static gets a removal, and one that is set
  /// free gets a spawn.
  void take_from(TraceStep& step, const TraceStep& before);

  /// Those of the last step. They stand until a step lists others, so a log may give them once.
  [[nodiscard]] std::span<const TraceRow> now() const { return now_; }
  [[nodiscard]] std::span<const TraceRow> earlier() const { return changed_ ? earlier_ : now_; }
  /// False if the last step said nothing of them.
  [[nodiscard]] bool have_changed() const { return changed_; }

 private:
  [[nodiscard]] bool looks_static(const TraceRow& row) const;
  [[nodiscard]] bool names_one_that_stands(const TraceStep& step, const TraceStep& before);
  void sort_out_newcomers(TraceStep& step, const TraceStep& before, std::vector<TraceRow>& found);

  bool massless_too_;
  std::vector<TraceRow> now_;
  std::vector<TraceRow> earlier_;
  RowsById standing_;  ///< `now_`, once it has been asked for
  bool changed_ = false;
};

}  // namespace invar2d::harness
