#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "dynamics/context.hpp"

namespace invar2d::detail {

/// The bodies of an iterative solve. Lanes hold what the impulses have added to each one's motion,
/// in single precision. An impulse is only a number: it is applied in double precision in the end,
/// and conserves whatever its digits.
///
/// Each row of constraints gets its own copy of a body that is not dynamic, so that no two lanes
/// write to one. A hub, which has many rows, is split into copies that share its mass, and that
/// take their mean motion after each sweep.
class LaneBodies {
 public:
  struct Member {
    Motion before;
    Motion gain;  ///< what the forces add in a step
    double inverse_mass = 0;
    double inverse_inertia = 0;
    std::uint32_t body = 0;
    std::uint32_t original = 0;  ///< itself, unless it is a copy of a hub
  };
  /// What a number is multiplied by to go into the lanes. Each is a power of two that the island's
  /// own bodies give, so that the user's units change no bit, and no float overflows.
  struct Scales {
    double length = 1;
    double speed = 1;
    double spin = 1;
    double impulse = 1;
  };

  static constexpr std::uint32_t no_member = 0;
  static constexpr std::uint32_t row_size = 4;
  /// No greedy colouring needs more, as no member has over half as many rows.
  static constexpr std::size_t most_colours = 32;

  void clear(const Bodies& bodies);
  /// The member that stands for a body in one more row.
  std::uint32_t enlist(const Bodies& bodies, std::uint32_t body) {
    const std::uint32_t member = member_of_[body];
    if (member == no_member || nodes_[member].room == 0) {
      return add(bodies, body);
    }
    --nodes_[member].room;
    return member;
  }
  /// The lowest colour that neither has, which both have from then on.
  std::size_t choose_colour(std::uint32_t a, std::uint32_t b) {
    std::uint32_t& of_a = nodes_[a].colours;
    std::uint32_t& of_b = nodes_[b].colours;
    const auto colour = static_cast<std::size_t>(std::countr_one(of_a | of_b));
    of_a |= 1U << colour;
    of_b |= 1U << colour;
    return colour;
  }
  /// Frees all colours, for rows that are swept apart from those so far.
  void forget_colours();
  /// Once all are enlisted.
  void load(const Context& context);

  /// Where a dynamic body is among `members`, or `no_member`.
  [[nodiscard]] std::uint32_t member_of(std::uint32_t body) const {
    return nodes_[member_of_[body]].original;
  }

  /// What the impulses have added to a motion.
  [[nodiscard]] Motion change_of(std::uint32_t member) const {
    const float* row = &changes[std::size_t{row_size} * member];
    const double per_gyration = starts[std::size_t{row_size} * member + 3];
    return {speed_unit_ * V2{row[0], row[1]}, spin_unit_ * (row[2] * per_gyration)};
  }
  /// Adds to that from outside. It is not carried on.
  void impose(std::uint32_t member, const Motion& more);
  /// Takes back all changes.
  void rewind();
  /// Carries the changes on by a share of their growth since the last call. The next sweep must get
  /// the same `momentum`.
  void carry_on(float momentum, bool simd);
  /// After each sweep.
  void merge_hubs();

  std::vector<Member> members;
  Scales scales;
  // A row for each member
  std::vector<float> changes;  ///< velocity; spin × radius of gyration; inverse mass
  std::vector<float> starts;   ///< velocity, less the first one's; spin; 1 / radius of gyration
  std::vector<float> gains;    ///< velocity; spin; inverse mass

 private:
  struct Node {
    std::uint32_t body = 0;
    std::uint32_t original = 0;
    std::uint32_t next_copy = 0;
    std::uint32_t colours = 0;  ///< a bit for each that it has a row of
    std::uint32_t room = 0;     ///< for more rows
  };
  struct Hub {
    std::uint32_t original = 0;
    float copies = 0;
  };

  std::uint32_t add(const Bodies& bodies, std::uint32_t body);
  void choose_scales(const Context& context);

  std::vector<std::uint32_t> member_of_;  ///< by slot: the newest copy
  std::vector<Node> nodes_;
  std::vector<Hub> hubs_;
  std::vector<float> earlier_;
  double speed_unit_ = 1;
  double spin_unit_ = 1;
};

}  // namespace invar2d::detail
