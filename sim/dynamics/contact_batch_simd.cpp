#include "dynamics/contact_batch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/contact_batch_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The contacts of some lanes of a batch, while they are solved.
template <class Tag>
class LaneSolver {
  using Vector = hn::Vec<Tag>;
  using Field = ContactBatch::Lanes;
  static constexpr std::size_t width = MaxLanes(Tag());

  struct Side {
    Vector x;
    Vector y;
    Vector spin;
  };

 public:
  HWY_INLINE LaneSolver(ContactBatch& batch, std::size_t lane, SolverBody* bodies, double momentum)
      : batch_(batch),
        lane_(lane),
        bodies_(bodies),
        a_(gather(&batch.a[lane])),
        b_(gather(&batch.b[lane])),
        normal_x_(get(batch.normal_x)),
        normal_y_(get(batch.normal_y)),
        momentum_(Set(Tag(), momentum)),
        change_(Zero(Tag())) {}

  HWY_INLINE void warm_start(bool two_points) {
    push_along(get(batch_.friction_impulse.now));
    push_apart(batch_.first, get(batch_.first.impulse.now));
    if (two_points) {
      push_apart(batch_.second, get(batch_.second.impulse.now));
    }
  }

  HWY_INLINE void carry_on(ContactBatch::Impulse& impulse) {
    const Vector now = get(impulse.now);
    Store(now + momentum_ * (now - get(impulse.before)), Tag(), &impulse.now[lane_]);
    Store(now, Tag(), &impulse.before[lane_]);
  }

  /// Stops the slip, with an impulse of at most μ times the normal one.
  HWY_INLINE void solve_friction(bool two_points) {
    const Vector slip = (normal_x_ * (b_.y - a_.y) - normal_y_ * (b_.x - a_.x)) +
                        (get(batch_.reach_b) * b_.spin - get(batch_.reach_a) * a_.spin);
    const Vector load = two_points ? get(batch_.first.impulse.now) + get(batch_.second.impulse.now)
                                   : get(batch_.first.impulse.now);
    const Vector most = get(batch_.friction) * not_negative(load);
    const Vector wanted =
        get(batch_.friction_impulse.now) - slip * get(batch_.inverse_tangent_mobility);
    const Vector size = Min(Abs(wanted), most);
    push_along(replace(batch_.friction_impulse, CopySignToAbs(size, wanted)));
  }

  /// λ ← max(0, λ − (u − target)/K)
  HWY_INLINE void solve_point() {
    ContactBatch::Point& point = batch_.first;
    const Vector wanted = get(point.impulse.now) - excess(point) * get(point.inverse_mobility);
    push_apart(point, replace(point.impulse, not_negative(wanted)));
  }

  /// Finds λ ≥ 0 with K·λ + r ≥ 0 and λ·(K·λ + r) = 0, where r is the excess with no impulse: the
  /// first point alone if that leaves the second parting, or the other way round, or else both.
  HWY_INLINE void solve_two_points() {
    const Vector k1 = get(batch_.first_mobility);
    const Vector k2 = get(batch_.second_mobility);
    const Vector k12 = get(batch_.cross_mobility);
    const Vector old1 = get(batch_.first.impulse.now);
    const Vector old2 = get(batch_.second.impulse.now);
    const Vector r1 = excess(batch_.first) - (k1 * old1 + k12 * old2);
    const Vector r2 = excess(batch_.second) - (k12 * old1 + k2 * old2);
    const Vector alone1 = not_negative(Neg(r1) * get(batch_.first.inverse_mobility));
    const Vector alone2 = not_negative(Neg(r2) * get(batch_.second.inverse_mobility));
    const Vector both1 = not_negative((k12 * r2 - k2 * r1) * get(batch_.inverse_determinant));
    const Vector both2 = not_negative((k12 * r1 - k1 * r2) * get(batch_.inverse_determinant));
    const auto first_only = k12 * alone1 + r2 >= Zero(Tag());
    const auto second_only = k12 * alone2 + r1 >= Zero(Tag());
    const Vector new1 = IfThenElse(first_only, alone1, IfThenZeroElse(second_only, both1));
    const Vector new2 = IfThenZeroElse(first_only, IfThenElse(second_only, alone2, both2));
    push_apart(batch_.first, replace(batch_.first.impulse, new1));
    push_apart(batch_.second, replace(batch_.second.impulse, new2));
  }

  /// Returns how much the velocities changed.
  HWY_INLINE Vector finish() {
    scatter(a_, &batch_.a[lane_]);
    scatter(b_, &batch_.b[lane_]);
    return change_ * (get(batch_.inverse_mass_a) + get(batch_.inverse_mass_b));
  }

 private:
  HWY_INLINE Vector get(const Field& field) const { return Load(Tag(), &field[lane_]); }

  /// Not Max, whose result for a signed zero differs between CPUs.
  static HWY_INLINE Vector not_negative(Vector value) {
    return IfThenElseZero(value > Zero(Tag()), value);
  }

  /// Stores a new impulse, and returns its change.
  HWY_INLINE Vector replace(ContactBatch::Impulse& impulse, Vector value) {
    const Vector change = value - get(impulse.now);
    Store(value, Tag(), &impulse.now[lane_]);
    change_ += Abs(change);
    return change;
  }

  HWY_INLINE Vector excess(const ContactBatch::Point& point) const {
    return (normal_x_ * (b_.x - a_.x) + normal_y_ * (b_.y - a_.y)) +
           ((get(point.lever_b) * b_.spin - get(point.lever_a) * a_.spin) - get(point.target));
  }

  HWY_INLINE void push(Vector x, Vector y, Vector lever_a, Vector lever_b, Vector impulse) {
    const Vector to_a = get(batch_.inverse_mass_a) * impulse;
    const Vector to_b = get(batch_.inverse_mass_b) * impulse;
    a_ = {a_.x - x * to_a, a_.y - y * to_a,
          a_.spin - (get(batch_.inverse_inertia_a) * lever_a) * impulse};
    b_ = {b_.x + x * to_b, b_.y + y * to_b,
          b_.spin + (get(batch_.inverse_inertia_b) * lever_b) * impulse};
  }
  HWY_INLINE void push_apart(const ContactBatch::Point& point, Vector impulse) {
    push(normal_x_, normal_y_, get(point.lever_a), get(point.lever_b), impulse);
  }
  HWY_INLINE void push_along(Vector impulse) {
    push(Neg(normal_y_), normal_x_, get(batch_.reach_a), get(batch_.reach_b), impulse);
  }

  /// Copies a body with whole vectors, so that the transposing loads find them in the store buffer.
  static HWY_INLINE void copy(const double* from, double* to) {
    for (std::size_t k = 0; k < 4; k += width) {
      Store(Load(Tag(), from + k), Tag(), to + k);
    }
  }

  HWY_INLINE Side gather(const std::uint32_t* indices) const {
    alignas(32) double rows[4 * width];
    HWY_UNROLL(4)
    for (std::size_t k = 0; k < width; ++k) {
      copy(bodies_[indices[k]].values.data(), rows + 4 * k);
    }
    // On AArch64, GCC compiles an implicit constructor for another target than its members.
    Side side{Zero(Tag()), Zero(Tag()), Zero(Tag())};
    Vector unused;
    LoadInterleaved4(Tag(), rows, side.x, side.y, side.spin, unused);
    return side;
  }

  HWY_INLINE void scatter(const Side& side, const std::uint32_t* indices) const {
    alignas(32) double rows[4 * width];
    StoreInterleaved4(side.x, side.y, side.spin, Zero(Tag()), Tag(), rows);
    HWY_UNROLL(4)
    for (std::size_t k = 0; k < width; ++k) {
      copy(rows + 4 * k, bodies_[indices[k]].values.data());
    }
  }

  ContactBatch& batch_;
  std::size_t lane_;
  SolverBody* bodies_;
  Side a_;
  Side b_;
  Vector normal_x_;
  Vector normal_y_;
  Vector momentum_;
  Vector change_;
};

template <class Tag>
void sweep(Tag tag, SweepJob& job) {
  const Sweep kind = job.sweep;
  const bool two_points = job.two_points;
  SolverBody* const bodies = job.bodies;
  const double momentum = job.momentum;
  auto change = Zero(tag);
  for (ContactBatch& batch : job.batches) {
    for (std::size_t lane = 0; lane < group_lanes; lane += Lanes(tag)) {
      LaneSolver<Tag> solver(batch, lane, bodies, momentum);
      if (kind == Sweep::warm_start) {
        solver.warm_start(two_points);
      } else {
        solver.carry_on(batch.first.impulse);
        if (two_points) {
          solver.carry_on(batch.second.impulse);
        }
        if (kind == Sweep::velocity) {
          solver.carry_on(batch.friction_impulse);
          solver.solve_friction(two_points);
        }
        if (two_points) {
          solver.solve_two_points();
        } else {
          solver.solve_point();
        }
      }
      change = Max(change, solver.finish());
    }
  }
  job.change = GetLane(MaxOfLanes(tag, change));
}

template <class Tag>
void carry(Tag tag, CarryJob& job) {
  const auto momentum = Set(tag, job.momentum);
  SolverBody* earlier = job.earlier;
  for (SolverBody& body : job.bodies) {
    for (std::size_t k = 0; k < body.values.size(); k += Lanes(tag)) {
      const auto now = Load(tag, &body.values[k]);
      Store(now + momentum * (now - Load(tag, &earlier->values[k])), tag, &body.values[k]);
      Store(now, tag, &earlier->values[k]);
    }
    ++earlier;
  }
}

INVAR2D_KERNEL(sweep, SweepJob)
INVAR2D_KERNEL(carry, CarryJob)

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace invar2d::detail {

HWY_EXPORT(sweep_wide);
HWY_EXPORT(carry_wide);

void carry_bodies(CarryJob& job, bool simd) { INVAR2D_DISPATCH(carry, simd, job); }
void sweep_batches(SweepJob& job, bool simd) { INVAR2D_DISPATCH(sweep, simd, job); }

}  // namespace invar2d::detail
#endif
