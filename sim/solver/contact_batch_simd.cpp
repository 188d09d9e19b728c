#include "solver/contact_batch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/contact_batch_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "math/lane_v2-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The contacts of some lanes of a batch, while they are solved. A `find_` stage chooses
/// impulses, and the `apply_` stage after it gives them to the bodies.
template <class Tag, bool two_points>
class LaneSolver {
  using Vector = hn::Vec<Tag>;
  using Field = ContactBatch::Lanes;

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
        change_(Zero(Tag())),
        found_(Zero(Tag())),
        second_found_(Zero(Tag())) {}

  HWY_INLINE void warm_start() {
    push_along(get(batch_.friction_impulse.now));
    push_apart(batch_.first, get(batch_.first.impulse.now));
    if (two_points) {
      push_apart(batch_.second, get(batch_.second.impulse.now));
    }
  }

  HWY_INLINE void carry_normal_impulses() {
    carry_on(batch_.first.impulse);
    if (two_points) {
      carry_on(batch_.second.impulse);
    }
  }

  /// Stops the slip, with an impulse of at most μ times the normal one.
  HWY_INLINE void find_friction() {
    carry_on(batch_.friction_impulse);
    const Vector slip =
        (normal_x_ * (b_.y - a_.y) - normal_y_ * (b_.x - a_.x)) +
        ((get(batch_.reach_b) * b_.spin - get(batch_.reach_a) * a_.spin) - get(batch_.slip_target));
    const Vector load = two_points ? get(batch_.first.impulse.now) + get(batch_.second.impulse.now)
                                   : get(batch_.first.impulse.now);
    const Vector most = get(batch_.friction) * not_negative(load);
    const Vector wanted =
        get(batch_.friction_impulse.now) - slip * get(batch_.inverse_tangent_mobility);
    const Vector size = Min(Abs(wanted), most);
    found_ = CopySignToAbs(size, wanted);
  }
  HWY_INLINE void apply_friction() { push_along(replace(batch_.friction_impulse, found_)); }

  /// λ ← max(0, λ − (u − target)/K)
  HWY_INLINE void find_point() {
    const ContactBatch::Point& point = batch_.first;
    const Vector wanted = get(point.impulse.now) - excess(point) * get(point.inverse_mobility);
    found_ = not_negative(wanted);
  }

  /// Finds λ ≥ 0 with K·λ + r ≥ 0 and λ·(K·λ + r) = 0, where r is the excess with no impulse: the
  /// first point alone if that leaves the second parting, or the other way round, or else both.
  HWY_INLINE void find_two_points() {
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
    found_ = IfThenElse(first_only, alone1, IfThenZeroElse(second_only, both1));
    second_found_ = IfThenZeroElse(first_only, IfThenElse(second_only, alone2, both2));
  }

  HWY_INLINE void apply_points() {
    push_apart(batch_.first, replace(batch_.first.impulse, found_));
    if (two_points) {
      push_apart(batch_.second, replace(batch_.second.impulse, second_found_));
    }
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

  HWY_INLINE void carry_on(ContactBatch::Impulse& impulse) {
    const Vector now = get(impulse.now);
    Store(now + momentum_ * (now - get(impulse.before)), Tag(), &impulse.now[lane_]);
    Store(now, Tag(), &impulse.before[lane_]);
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

  HWY_INLINE Side gather(const std::uint32_t* indices) const {
    const auto row = load_rows(Tag(), [&](std::size_t k) { return &bodies_[indices[k]]; });
    return {row.front.x, row.front.y, row.back.x};
  }

  HWY_INLINE void scatter(const Side& side, const std::uint32_t* indices) const {
    store_rows(Tag(), {{side.x, side.y}, {side.spin, Zero(Tag())}},
               [&](std::size_t k) { return &bodies_[indices[k]]; });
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
  Vector found_;
  Vector second_found_;
};

/// Takes the solvers through each stage together. The steps of a stage wait for each other, and the
/// CPU fills the waits of one solver with the steps of the next.
template <Pass kind, bool two_points, class Vector, class... Solvers>
HWY_INLINE void solve_together(Vector& change, Solvers... solvers) {
  if (kind == Pass::warm_start) {
    (solvers.warm_start(), ...);
  } else {
    (solvers.carry_normal_impulses(), ...);
    ((two_points ? solvers.find_two_points() : solvers.find_point()), ...);
    (solvers.apply_points(), ...);
    // Friction comes last, so that it is within its cone wherever the iterations end.
    if (kind == Pass::velocity) {
      (solvers.find_friction(), ...);
      (solvers.apply_friction(), ...);
    }
  }
  ((change = Max(change, solvers.finish())), ...);
}

template <Pass kind, bool two_points, class Tag>
void sweep_as(Tag tag, SweepJob& job) {
  using Solver = LaneSolver<Tag, two_points>;
  const std::span<ContactBatch> batches = job.batches;
  SolverBody* const bodies = job.bodies;
  const double momentum = job.momentum;
  auto change = Zero(tag);
  for (std::size_t k = 0; k < batches.size(); k += 2) {
    for (std::size_t lane = 0; lane < group_lanes; lane += Lanes(tag)) {
      if (k + 1 < batches.size()) {
        solve_together<kind, two_points>(change, Solver(batches[k], lane, bodies, momentum),
                                         Solver(batches[k + 1], lane, bodies, momentum));
      } else {
        solve_together<kind, two_points>(change, Solver(batches[k], lane, bodies, momentum));
      }
    }
  }
  job.change = GetLane(MaxOfLanes(tag, change));
}

template <bool two_points, class Tag>
void sweep_with(Tag tag, SweepJob& job) {
  if (job.sweep == Pass::warm_start) {
    sweep_as<Pass::warm_start, two_points>(tag, job);
  } else if (job.sweep == Pass::velocity) {
    sweep_as<Pass::velocity, two_points>(tag, job);
  } else {
    sweep_as<Pass::position, two_points>(tag, job);
  }
}

template <class Tag>
void sweep(Tag tag, SweepJob& job) {
  job.two_points ? sweep_with<true>(tag, job) : sweep_with<false>(tag, job);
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
