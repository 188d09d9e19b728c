#include "solver/contact_batch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/contact_setup_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "math/lane_v2-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The contacts of some lanes of a batch, before they are solved.
template <class Tag>
class LaneSetup {
  using Vector = hn::Vec<Tag>;
  using Field = ContactBatch::Lanes;

  /// A velocity, a spin, and the number that follows them in a `SolverMember`.
  using Row = LaneRow<Vector>;

 public:
  HWY_INLINE LaneSetup(ContactBatch& batch, std::size_t lane, const SolverMember* members)
      : batch_(batch),
        lane_(lane),
        before_a_(
            load_rows(Tag(), [&](std::size_t k) { return &members[batch.a[lane + k]].before; })),
        before_b_(
            load_rows(Tag(), [&](std::size_t k) { return &members[batch.b[lane + k]].before; })),
        gain_a_(load_rows(Tag(), [&](std::size_t k) { return &members[batch.a[lane + k]].gain; })),
        gain_b_(load_rows(Tag(), [&](std::size_t k) { return &members[batch.b[lane + k]].gain; })) {
  }

  HWY_INLINE void set_masses() {
    put(batch_.inverse_mass_a, before_a_.back.y);
    put(batch_.inverse_mass_b, before_b_.back.y);
    put(batch_.inverse_inertia_a, gain_a_.back.y);
    put(batch_.inverse_inertia_b, gain_b_.back.y);
  }

  HWY_INLINE void set_friction() {
    put(batch_.inverse_tangent_mobility,
        inverse(mobility(batch_.reach_a, batch_.reach_b, batch_.reach_a, batch_.reach_b)));
    put(batch_.friction_impulse.before, Zero(Tag()));
  }

  /// As an impulse J does the work J·(u_start + u_end)/2, the target of u_end is at most −u_start,
  /// or it would add energy. Returns how fast the point approaches.
  HWY_INLINE Vector set_point(ContactBatch::Point& point) {
    const Vector now = parting_speed(point, before_a_, before_b_);
    const Vector start = now - parting_speed(point, gain_a_, gain_b_);
    const Vector most = IfThenElse(start < Zero(Tag()), Neg(start),
                                   lesser(get(batch_.tolerance) - start, Zero(Tag())));
    put(point.target, lesser(get(point.target), most));
    put(point.inverse_mobility, inverse(mobility(point, point)));
    put(point.impulse.before, Zero(Tag()));
    return IfThenElseZero(now < Zero(Tag()), Neg(now));
  }

  HWY_INLINE void couple_points() {
    const Vector first = mobility(batch_.first, batch_.first);
    const Vector second = mobility(batch_.second, batch_.second);
    const Vector cross = mobility(batch_.first, batch_.second);
    put(batch_.first_mobility, first);
    put(batch_.second_mobility, second);
    put(batch_.cross_mobility, cross);
    put(batch_.inverse_determinant, inverse(first * second - cross * cross));
  }

 private:
  HWY_INLINE Vector get(const Field& field) const { return Load(Tag(), &field[lane_]); }
  HWY_INLINE void put(Field& field, Vector value) const { Store(value, Tag(), &field[lane_]); }

  /// Not Min, whose result for a signed zero differs between CPUs.
  static HWY_INLINE Vector lesser(Vector p, Vector q) { return IfThenElse(q < p, q, p); }

  /// Zero in an unused lane.
  HWY_INLINE Vector inverse(Vector value) const {
    const auto unused = before_a_.back.y == Zero(Tag());
    return IfThenZeroElse(unused, Set(Tag(), 1)) / IfThenElse(unused, Set(Tag(), 1), value);
  }

  /// How much a unit impulse on the levers p changes the speed on the levers q, along one
  /// direction.
  HWY_INLINE Vector mobility(const Field& p_a, const Field& p_b, const Field& q_a,
                             const Field& q_b) const {
    return (before_a_.back.y + before_b_.back.y) +
           (gain_a_.back.y * get(p_a) * get(q_a) + gain_b_.back.y * get(p_b) * get(q_b));
  }
  HWY_INLINE Vector mobility(const ContactBatch::Point& p, const ContactBatch::Point& q) const {
    return mobility(p.lever_a, p.lever_b, q.lever_a, q.lever_b);
  }

  HWY_INLINE Vector parting_speed(const ContactBatch::Point& point, const Row& a,
                                  const Row& b) const {
    const LaneV2<Vector> normal{get(batch_.normal_x), get(batch_.normal_y)};
    return dot(normal, b.front - a.front) +
           (get(point.lever_b) * b.back.x - get(point.lever_a) * a.back.x);
  }

  ContactBatch& batch_;
  std::size_t lane_;
  Row before_a_;
  Row before_b_;
  Row gain_a_;
  Row gain_b_;
};

template <class Tag>
void set_up(Tag tag, SetupJob& job) {
  auto approach = Zero(tag);
  for (ContactBatch& batch : job.batches) {
    for (std::size_t lane = 0; lane < group_lanes; lane += Lanes(tag)) {
      LaneSetup<Tag> setup(batch, lane, job.members);
      setup.set_masses();
      setup.set_friction();
      approach = Max(approach, setup.set_point(batch.first));
      if (job.two_points) {
        approach = Max(approach, setup.set_point(batch.second));
        setup.couple_points();
      }
    }
  }
  job.approach = GetLane(MaxOfLanes(tag, approach));
}

INVAR2D_KERNEL(set_up, SetupJob)

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace invar2d::detail {

HWY_EXPORT(set_up_wide);

void set_up_batches(SetupJob& job, bool simd) { INVAR2D_DISPATCH(set_up, simd, job); }

}  // namespace invar2d::detail
#endif
