#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace invar2d::harness {

/// One number through a run, in bounded memory. Each stretch of steps keeps its lowest and its
/// highest value with their own steps, so no spike is lost. NaN stands for "no value".
class Series {
 public:
  struct Point {
    std::uint64_t step = 0;
    double value = 0;
  };

  static constexpr std::size_t default_stretches = 1024;

  /// Holds twice as many points before it thins. `most_stretches` is even.
  explicit Series(std::size_t most_stretches = default_stretches)
      : most_stretches_(most_stretches) {}

  /// Steps rise. A `pinned` point is never thinned. A step that comes again counts only if it is
  /// pinned, so a run may be fed a second time to fill in around a failure.
  void add(std::uint64_t step, double value, bool pinned = false);

  /// In the order of their steps, the first and the last among them.
  [[nodiscard]] std::vector<Point> points() const;
  [[nodiscard]] bool thinned() const { return width_ > 2; }
  [[nodiscard]] bool is_all_zero() const;

 private:
  struct Stretch {
    std::optional<Point> low;
    std::optional<Point> high;
    std::optional<Point> gap;

    void take(const Point& point);
  };

  void merge_neighbours();

  std::size_t most_stretches_;
  std::uint64_t width_ = 2;  ///< the points that a stretch stands for
  std::uint64_t room_ = 0;   ///< left in the last stretch
  std::vector<Stretch> stretches_;
  std::vector<Point> pinned_;  ///< the first point too
  Point last_;
};

}  // namespace invar2d::harness
