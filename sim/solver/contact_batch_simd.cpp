#include "math/prefetch.hpp"
#include "solver/contact_batch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/contact_batch_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "math/lane_floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The contacts of some lanes of a batch, while they are solved. A `find_` stage chooses
/// impulses, and the `apply_` stage after it gives them to the bodies.
template <class Tag, bool two_points>
class LaneSolver {
  using Vector = hn::Vec<Tag>;
  using Side = LaneQuad<Vector>;

 public:
  HWY_INLINE LaneSolver(ContactBatch& batch, std::size_t lane, float* bodies, float momentum)
      : batch_(batch),
        lane_(lane),
        bodies_(bodies),
        a_(gather_quads(Tag(), bodies, &batch.a[lane])),
        b_(gather_quads(Tag(), bodies, &batch.b[lane])),
        momentum_(Set(Tag(), momentum)),
        change_(Zero(Tag())),
        found_(Zero(Tag())),
        second_found_(Zero(Tag())) {}

  HWY_INLINE void warm_start() {
    push_along(get(batch_.friction_impulse.now));
    push_apart(get(batch_.first.impulse.now),
               two_points ? get(batch_.second.impulse.now) : Zero(Tag()));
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
        (get(batch_.normal_x) * (b_.y - a_.y) - get(batch_.normal_y) * (b_.x - a_.x)) +
        ((get(batch_.reach_b) * b_.z - get(batch_.reach_a) * a_.z) - get(batch_.slip_target));
    const Vector load = two_points ? found_ + second_found_ : found_;
    const Vector most = get(batch_.friction) * load;
    const Vector wanted =
        get(batch_.friction_impulse.now) - slip * get(batch_.inverse_tangent_mobility);
    found_ = CopySignToAbs(lesser(Abs(wanted), most), wanted);
  }
  HWY_INLINE void apply_friction() { push_along(replace(batch_.friction_impulse, found_)); }

  /// λ ← max(0, λ − (u − target)/K)
  HWY_INLINE void find_point() {
    const ContactBatch::Point& point = batch_.first;
    const Vector wanted = get(point.impulse.now) - excess(point) * get(point.inverse_mobility);
    found_ = not_negative(wanted);
  }

  /// Finds λ ≥ 0 at which no point approaches, and one that parts has none: the first point alone
  /// if that leaves the second parting, or the other way round, or else both. Each is found as a
  /// change, so that it ends when the excesses do.
  HWY_INLINE void find_two_points() {
    const Vector k1 = get(batch_.first_mobility);
    const Vector k2 = get(batch_.second_mobility);
    const Vector k12 = get(batch_.cross_mobility);
    const Vector old1 = get(batch_.first.impulse.now);
    const Vector old2 = get(batch_.second.impulse.now);
    const Vector e1 = excess(batch_.first);
    const Vector e2 = excess(batch_.second);
    const Vector alone1 =
        not_negative(old1 - (e1 - k12 * old2) * get(batch_.first.inverse_mobility));
    const Vector alone2 =
        not_negative(old2 - (e2 - k12 * old1) * get(batch_.second.inverse_mobility));
    const Vector both1 =
        not_negative(old1 + (k12 * e2 - k2 * e1) * get(batch_.inverse_determinant));
    const Vector both2 =
        not_negative(old2 + (k12 * e1 - k1 * e2) * get(batch_.inverse_determinant));
    const auto first_only = k12 * (alone1 - old1) >= k2 * old2 - e2;
    const auto second_only = k12 * (alone2 - old2) >= k1 * old1 - e1;
    found_ = IfThenElse(first_only, alone1, IfThenZeroElse(second_only, both1));
    second_found_ = IfThenZeroElse(first_only, IfThenElse(second_only, alone2, both2));
  }

  HWY_INLINE void apply_points() {
    const Vector first = replace(batch_.first.impulse, found_);
    push_apart(first, two_points ? replace(batch_.second.impulse, second_found_) : Zero(Tag()));
  }

  /// Returns how much the velocities changed.
  HWY_INLINE Vector finish() {
    scatter_quads(Tag(), a_, bodies_, &batch_.a[lane_]);
    scatter_quads(Tag(), b_, bodies_, &batch_.b[lane_]);
    return change_ * (a_.w + b_.w);
  }

 private:
  HWY_INLINE Vector get(const FloatLanes& field) const { return Load(Tag(), &field[lane_]); }

  static HWY_INLINE Vector not_negative(Vector value) {
    return IfThenElseZero(value > Zero(Tag()), value);
  }

  HWY_INLINE void carry_on(LaneImpulse& impulse) {
    const Vector now = get(impulse.now);
    Store(now + momentum_ * (now - get(impulse.before)), Tag(), &impulse.now[lane_]);
    Store(now, Tag(), &impulse.before[lane_]);
  }

  /// Stores a new impulse, and returns its change.
  HWY_INLINE Vector replace(LaneImpulse& impulse, Vector value) {
    const Vector change = value - get(impulse.now);
    Store(value, Tag(), &impulse.now[lane_]);
    change_ += Abs(change);
    return change;
  }

  HWY_INLINE Vector excess(const ContactBatch::Point& point) const {
    return (get(batch_.normal_x) * (b_.x - a_.x) + get(batch_.normal_y) * (b_.y - a_.y)) +
           ((get(point.lever_b) * b_.z - get(point.lever_a) * a_.z) - get(point.target));
  }

  HWY_INLINE void push(Vector x, Vector y, Vector torque_a, Vector torque_b) {
    a_ = {a_.x - a_.w * x, a_.y - a_.w * y, a_.z - a_.w * torque_a, a_.w};
    b_ = {b_.x + b_.w * x, b_.y + b_.w * y, b_.z + b_.w * torque_b, b_.w};
  }
  HWY_INLINE void push_apart(Vector first, Vector second) {
    const Vector sum = two_points ? first + second : first;
    const auto torque = [&](FloatLanes ContactBatch::Point::*lever) HWY_ATTR {
      const Vector of_first = get(batch_.first.*lever) * first;
      return two_points ? of_first + get(batch_.second.*lever) * second : of_first;
    };
    push(get(batch_.normal_x) * sum, get(batch_.normal_y) * sum,
         torque(&ContactBatch::Point::lever_a), torque(&ContactBatch::Point::lever_b));
  }
  HWY_INLINE void push_along(Vector impulse) {
    push(Neg(get(batch_.normal_y)) * impulse, get(batch_.normal_x) * impulse,
         get(batch_.reach_a) * impulse, get(batch_.reach_b) * impulse);
  }

  ContactBatch& batch_;
  std::size_t lane_;
  float* bodies_;
  Side a_;
  Side b_;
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
  ((change = greater(change, solvers.finish())), ...);
}

template <bool two_points>
HWY_INLINE void prefetch(const ContactBatch& batch) {
  constexpr std::size_t size =
      two_points ? offsetof(ContactBatch, tolerance) : offsetof(ContactBatch, second);
  prefetch_bytes(&batch, size);
}

template <Pass kind, bool two_points, class Tag, class Vector>
HWY_INLINE void sweep_run(Tag tag, const SweepJob& job, const BatchRun& run, Vector& change) {
  using Solver = LaneSolver<Tag, two_points>;
  ContactBatch* const batches = job.batches;
  float* const bodies = job.bodies;
  const float momentum = job.momentum;
  const bool is_far_flung = run.end - run.first > 32;
  for (std::size_t k = run.first, end = run.end; k < end; k += 2) {
    if (is_far_flung && k + 4 <= end) {
      prefetch<two_points>(batches[k + 2]);
      prefetch<two_points>(batches[k + 3]);
    }
    for (std::size_t lane = 0; lane < float_lanes; lane += Lanes(tag)) {
      if (k + 1 < end) {
        solve_together<kind, two_points>(change, Solver(batches[k], lane, bodies, momentum),
                                         Solver(batches[k + 1], lane, bodies, momentum));
      } else {
        solve_together<kind, two_points>(change, Solver(batches[k], lane, bodies, momentum));
      }
    }
  }
}

template <Pass kind, class Tag>
void sweep_as(Tag tag, SweepJob& job) {
  auto change = Zero(tag);
  for (const BatchRun& run : job.runs) {
    run.two_points ? sweep_run<kind, true>(tag, job, run, change)
                   : sweep_run<kind, false>(tag, job, run, change);
  }
  job.change = GetLane(MaxOfLanes(tag, change));
}

template <class Tag>
void sweep(Tag tag, SweepJob& job) {
  if (job.sweep == Pass::warm_start) {
    sweep_as<Pass::warm_start>(tag, job);
  } else if (job.sweep == Pass::velocity) {
    sweep_as<Pass::velocity>(tag, job);
  } else {
    sweep_as<Pass::position>(tag, job);
  }
}

template <class Tag>
void carry(Tag tag, CarryJob& job) {
  const auto momentum = Set(tag, job.momentum);
  float* const bodies = job.bodies.data();
  float* const earlier = job.earlier;
  for (std::size_t k = 0, end = job.bodies.size(); k < end; k += Lanes(tag)) {
    const auto now = LoadU(tag, bodies + k);
    StoreU(now + momentum * (now - LoadU(tag, earlier + k)), tag, bodies + k);
    StoreU(now, tag, earlier + k);
  }
}

INVAR2D_FLOAT_KERNEL(sweep, SweepJob)
INVAR2D_FLOAT_KERNEL(carry, CarryJob)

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
