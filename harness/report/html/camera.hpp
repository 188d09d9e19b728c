#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "report/html/focus.hpp"
#include "report/html/frame.hpp"

namespace invar2d::harness {

class Session;
struct TraceStep;

/// Every body of a state. The names last as long as that state does.
[[nodiscard]] std::vector<Candidate> candidates_in(const Session& session);
[[nodiscard]] std::vector<Candidate> candidates_in(const TraceStep& rows);

/// Takes the frames of one run, with at most `limit` bodies each. It only reads.
class Camera {
 public:
  [[nodiscard]] Frame shoot(const Session& session, std::size_t limit, const Focus& focus = {});
  /// A trace has no shapes, so each body is the disc of its radius, or else of its mass and
  /// inertia.
  [[nodiscard]] Frame shoot(const TraceStep& rows, std::size_t limit, const Focus& focus = {});

 private:
  using Cast = std::unordered_map<std::uint64_t, std::shared_ptr<const Actor>>;

  /// The one that it knows, unless the role has changed.
  std::shared_ptr<const Actor> share(Actor actor);
  void forget_the_unseen(const Frame& frame);
  std::size_t tint_of(const Actor& actor);

  Cast cast_;
  std::vector<std::string> families_;  ///< those that have a tint, in the order they came
};

}  // namespace invar2d::harness
