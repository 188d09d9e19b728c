#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "joints/joint_rows.hpp"
#include "solver/skyline.hpp"

namespace invar2d::detail {

/// A body as a solver holds it.
struct Link {
  std::uint32_t body = 0;
  LinkPose pose;
  Motion before;
  Motion motion;
  double inverse_mass = 0;
  double inverse_inertia = 0;
  Motion start;  ///< of the solve in progress
};

Link link_of(const Bodies& bodies, std::uint32_t body);

/// Dynamic bodies that rigid joints connect, with what they are anchored to. Its rows are solved
/// together and exactly, so that no ratio of masses makes a chain stretch.
class Mechanism {
 public:
  /// The bound of an impulse that has none.
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  struct Row : JointRow {
    std::uint32_t joint = 0;
    std::uint32_t a = 0;  ///< among the links
    std::uint32_t b = 0;
    double target = 0;  ///< the rate that `solve` seeks
    double low = 0;     ///< the bounds of the impulse
    double high = 0;
    double impulse = 0;
    double start = 0;   ///< the impulse as the solve in progress began
    bool free = false;  ///< solved for, and not held at a bound
  };

  /// `link_index` maps a body to its link. It comes and leaves filled with `no_link`.
  Mechanism(const Context& context, std::span<const std::uint32_t> joints,
            std::vector<std::uint32_t>& link_index);
  static constexpr std::uint32_t no_link = ~std::uint32_t{0};

  /// Takes the bodies as they are now. Holding rows then seek to keep their rates, and the others
  /// are off.
  void load(const Context& context);
  /// For a solve in which motions stand for displacements, and open no joint any further.
  void stand_still();
  /// Lets a row's impulse go up to this size either way; 0 turns it off.
  void set_bound(Row& row, double size);
  /// Takes back all impulses since `load`, and keeps the targets.
  void rewind();
  /// Changes the links' motions until each row has its target rate, or is at a bound.
  void solve();
  /// Gives the bodies the links' motions, and books the rows' impulses but for their energy.
  void store(Context& context) const;

  [[nodiscard]] double rate(const Row& row) const {
    return row.axle.rate(links[row.a].motion, links[row.b].motion);
  }
  /// The work of a row's impulse since `load`, with velocities `gravity_time` behind gravity.
  [[nodiscard]] double work(const Context& context, const Row& row, double gravity_time) const;
  Link& link(std::uint32_t body);

  std::vector<Link> links;
  std::vector<Row> rows;

 private:
  [[nodiscard]] double coupling(const Row& first, const Row& second) const;
  void factor();
  void push(const Row& row, double amount);
  bool advance();
  bool release();

  Skyline matrix_;
  std::vector<double> change_;
  bool factored_ = false;
};

}  // namespace invar2d::detail
