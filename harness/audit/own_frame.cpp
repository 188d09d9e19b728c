#include "audit/own_frame.hpp"

#include <array>
#include <cmath>

#include "laws/box.hpp"

namespace invar2d::harness {
namespace {

/// An engine may apply a contact's impulse at a different point on each body. The points are at
/// most the depth of the overlap apart, which this share of a radius covers.
constexpr double lever_error = 0.25;
constexpr double position_roundings = 4;

struct FallingFrame {
  V2 origin;
  V2 velocity;
};

FallingFrame centre_of_mass(std::span<const Track> tracks, const Surroundings& surroundings) {
  const FallingFrame first{position_of(tracks.front().first()),
                           velocity_of(tracks.front().first())};
  double mass = 0;
  FallingFrame moment;
  for (const Track& track : tracks) {
    if (const TraceRow* row = track.start) {
      const double m = (*row)[Column::mass];
      mass += m;
      moment.origin += m * surroundings.nearest(position_of(*row) - first.origin);
      moment.velocity += m * (velocity_of(*row) - first.velocity);
    }
  }
  return mass > 0 ? FallingFrame{first.origin + moment.origin / mass,
                                 first.velocity + moment.velocity / mass}
                  : first;
}

/// A row as that frame sees it.
struct Seen {
  V2 position;
  V2 velocity;
};

/// The change of Σ m r × u + I ω.
class AngularBooks {
 public:
  AngularBooks(std::span<const Track> tracks, const Surroundings& surroundings,
               const TraceColumns& columns)
      : around_(surroundings),
        columns_(columns),
        frame_(centre_of_mass(tracks, surroundings)),
        is_one_body_(tracks.size() == 1 && tracks.front().is_whole()) {}

  void add(const Track& track, bool may_touch) {
    // A body stays with the image that it started in, however far it is from the others.
    const Seen first = seen(track.first(), track.start != nullptr, offset_of(track.first()));
    Seen last = first;
    if (track.start != nullptr) {
      book(*track.start, first, -1);
      if (track.start->kind == RowKind::spawn) {
        book_outside(*track.start, first, *track.start);
      }
    }
    if (track.is_whole()) {
      last = seen(*track.end, false, offset_of(*track.start) + track.way(around_));
    }
    if (track.end != nullptr) {
      book(*track.end, last, 1);
      book_outside(*track.end, last, track.first());
    }
    if (may_touch && around_.period != V2{}) {
      extent_.add(detail::laws::Box::around(offset_of(track.first()), track.reach(around_)));
    }
    const double mass = track.last()[Column::mass];
    if (track.sleeps()) {
      const double speed = track.top_speed() + length(around_.fall());
      doubt_ += mass * std::max(length(first.position), length(last.position)) * speed;
      spin_lost_.allow(-spin_momentum_of(track.first()));
    }
    if (may_touch) {
      doubt_ += track.is_whole() ? contact_doubt(track, first, last)
                                 : lever_error * mass * track.radius() * length(first.velocity);
    }
  }

  void finish(Imbalance& imbalance) const {
    const double change = change_.value();
    Allowance granted{std::min(spin_drag_[0].low, spin_drag_[1].low),
                      std::max(spin_drag_[0].high, spin_drag_[1].high)};
    granted.add(spin_lost_);
    granted.allow_either_way(doubt_);
    // A group that may reach round the torus has no images that all lie together.
    const V2 span = extent_.high - extent_.low;
    const bool goes_round = span.x >= around_.period.x || span.y >= around_.period.y;
    const double excess = goes_round ? 0 : change - granted.part_of(change);
    imbalance.excess.angular_momentum = excess;
    imbalance.error.angular_momentum = relative_error(excess, change_.size);
  }

 private:
  [[nodiscard]] V2 offset_of(const TraceRow& row) const {
    return around_.nearest(position_of(row) - frame_.origin);
  }

  /// An event is taken to be at the start of the step.
  [[nodiscard]] Seen seen(const TraceRow& row, bool is_start, V2 offset) const {
    if (is_one_body_) {
      return {};
    }
    const double time = is_start || row.kind != RowKind::state ? 0 : around_.elapsed;
    const V2 fall = time * around_.gravity;
    return {offset - time * (frame_.velocity + 0.5 * fall),
            velocity_of(row) - frame_.velocity - fall};
  }

  void book(const TraceRow& row, const Seen& at, double sign) {
    const double mass = row[Column::mass];
    const double lever = length(at.position);
    const double speed = length(at.velocity);
    change_.add(sign * mass * cross(at.position, at.velocity));
    change_.add(sign * spin_momentum_of(row));
    change_.size += mass * lever * speed;
    const double shrinks = around_.damping * around_.elapsed;
    const double own_speed = length(velocity_of(row));
    doubt_ += position_roundings * around_.epsilon * mass *
              ((length(position_of(row)) + lever) * speed + lever * own_speed);
    doubt_ +=
        around_.velocity_rounding(row) *
        (mass * lever + (row[Column::radius] > 0 ? row[Column::inertia] / row[Column::radius] : 0));
    if (shrinks > 0) {
      spin_drag_[sign > 0 ? 1 : 0].allow(-shrinks * spin_momentum_of(row));
      doubt_ += 2 * shrinks * mass * lever * own_speed;
    }
    if (row.kind != RowKind::state) {
      // It was at some time in the step, when the frame was elsewhere and fell faster.
      const double fall = length(around_.fall());
      doubt_ += mass * ((length(frame_.velocity) + fall) * around_.elapsed * (speed + fall) +
                        lever * fall);
    }
  }

  void book_outside(const TraceRow& row, const Seen& at, const TraceRow& start) {
    const V2 impulse = outside_impulse_of(row);
    if (impulse == V2{} && row[Column::jl] == 0) {
      return;
    }
    change_.add(-cross(at.position, impulse));
    const double travel =
        (length(velocity_of(row)) + length(frame_.velocity) + length(around_.fall())) *
        around_.elapsed;
    doubt_ += length(impulse) * travel;
    if (columns_.has(Column::jl)) {
      // Its moment may have been taken before a wrap or a move, or after it.
      const double early = row[Column::jl] - cross(position_of(start), impulse);
      const double late = row[Column::jl] - cross(position_of(row), impulse);
      change_.add(std::abs(early) < std::abs(late) ? -early : -late);
      doubt_ += position_roundings * around_.epsilon *
                (length(position_of(row)) * length(impulse) + std::abs(row[Column::jl_gross]));
    } else {
      doubt_ += length(impulse) * row[Column::radius];
    }
  }

  /// Engines also push overlapping bodies apart with no velocity, which changes r × m u.
  [[nodiscard]] double contact_doubt(const Track& track, const Seen& first,
                                     const Seen& last) const {
    const double mass = track.last()[Column::mass];
    const double speed = std::max(length(first.velocity), length(last.velocity));
    const V2 shoved =
        last.position - first.position - (around_.elapsed / 2) * (first.velocity + last.velocity);
    const double push = length(track.push(around_));
    return 2 * mass * length(shoved) * speed + push * speed * around_.elapsed +
           lever_error * (push * track.radius() + track.twist());
  }

  const Surroundings& around_;
  const TraceColumns& columns_;
  FallingFrame frame_;
  bool is_one_body_;          ///< which has its spin alone
  detail::laws::Box extent_;  ///< on a torus
  Tally change_;
  double doubt_ = 0;
  Allowance spin_lost_;                 ///< in falling asleep
  std::array<Allowance, 2> spin_drag_;  ///< if drag acts at the start, and if at the end
};

}  // namespace

void take_own_frame(std::span<const Track> tracks, const Surroundings& surroundings,
                    const TraceColumns& columns, bool may_touch, Imbalance& imbalance) {
  AngularBooks books(tracks, surroundings, columns);
  for (const Track& track : tracks) {
    books.add(track, may_touch);
  }
  books.finish(imbalance);
}

}  // namespace invar2d::harness
