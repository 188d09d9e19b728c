#pragma once

#include <cstddef>
#include <cstdint>
#include <invar2d/laws.hpp>
#include <invar2d/math.hpp>
#include <map>
#include <string>
#include <vector>

#include "report/html/series.hpp"

namespace invar2d::harness {

class Session;

struct MarkedEvent {
  std::uint64_t step = 0;  ///< the steps that have run
  std::string label;
  Vec2 point{0, 0};
  std::vector<std::string> bodies;  ///< to light
};

struct ActionHistory {
  std::string name;
  std::vector<Series::Point> changes;  ///< what it held in the step that led to each
};

/// Of each kind.
inline constexpr std::size_t most_marked_events = 200;

/// The events of one run that a timeline marks, and its keys, which thinning must not lose.
class EventLog {
 public:
  /// Those of the last step, unless that has been here before. `prefix` begins their labels.
  void note(const Session& session, const std::string& prefix = "");

  [[nodiscard]] const std::vector<MarkedEvent>& crushes() const { return crushes_; }
  [[nodiscard]] const std::vector<MarkedEvent>& breaks() const { return breaks_; }

  /// Where each law begins to be broken.
  [[nodiscard]] const std::vector<MarkedEvent>& broken_laws() const { return broken_laws_; }
  [[nodiscard]] const std::vector<ActionHistory>& actions() const { return actions_; }
  /// The last step of which `actions` knows all.
  [[nodiscard]] std::uint64_t actions_until() const { return actions_until_; }

 private:
  void note_actions(const Session& session);
  void note_laws(const Session& session);

  std::vector<MarkedEvent> broken_laws_;
  std::map<Law, std::uint64_t> last_broken_;
  std::vector<ActionHistory> actions_;
  std::size_t action_changes_ = 0;
  std::uint64_t actions_until_ = 0;
  std::vector<MarkedEvent> crushes_;
  std::vector<MarkedEvent> breaks_;
  std::uint64_t noted_until_ = 0;
};

}  // namespace invar2d::harness
