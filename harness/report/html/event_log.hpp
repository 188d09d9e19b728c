#pragma once

#include <cstddef>
#include <cstdint>
#include <invar2d/math.hpp>
#include <string>
#include <vector>

namespace invar2d::harness {

class Session;

struct MarkedEvent {
  std::uint64_t step = 0;  ///< the steps that have run
  std::string label;
  Vec2 point{0, 0};
};

/// Of each kind.
inline constexpr std::size_t most_marked_events = 200;

/// The events of one run that a timeline marks.
class EventLog {
 public:
  /// Those of the last step, unless that has been here before. `prefix` begins their labels.
  void note(const Session& session, const std::string& prefix = "");

  [[nodiscard]] const std::vector<MarkedEvent>& crushes() const { return crushes_; }
  [[nodiscard]] const std::vector<MarkedEvent>& breaks() const { return breaks_; }

 private:
  std::vector<MarkedEvent> crushes_;
  std::vector<MarkedEvent> breaks_;
  std::uint64_t noted_until_ = 0;
};

}  // namespace invar2d::harness
