#include "solver/contact_batch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/contact_setup_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "math/lane_floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The contacts of some lanes of a batch, before they are solved.
template <class Tag>
class LaneSetup {
  using Vector = hn::Vec<Tag>;
  using Row = LaneQuad<Vector>;

 public:
  HWY_INLINE LaneSetup(ContactBatch& batch, std::size_t lane, const SetupJob& job)
      : batch_(batch),
        lane_(lane),
        start_a_(gather_quads(Tag(), job.starts, &batch.a[lane])),
        start_b_(gather_quads(Tag(), job.starts, &batch.b[lane])),
        gain_a_(gather_quads(Tag(), job.gains, &batch.a[lane])),
        gain_b_(gather_quads(Tag(), job.gains, &batch.b[lane])) {}

  HWY_INLINE void set_friction() {
    const Vector slip = (get(batch_.normal_x) * (start_b_.y - start_a_.y) -
                         get(batch_.normal_y) * (start_b_.x - start_a_.x)) +
                        (get(batch_.reach_b) * start_b_.z - get(batch_.reach_a) * start_a_.z);
    put(batch_.slip_target, get(batch_.slip_target) - slip);
    scale_levers(batch_.reach_a, batch_.reach_b);
    put(batch_.inverse_tangent_mobility,
        inverse_or_zero(Tag(),
                        mobility(batch_.reach_a, batch_.reach_b, batch_.reach_a, batch_.reach_b)));
    put(batch_.friction_impulse.before, Zero(Tag()));
  }

  /// As an impulse J does the work J·(u_start + u_end)/2, the target of u_end is at most −u_start,
  /// or it would add energy. Returns how fast the point approaches.
  HWY_INLINE Vector set_point(ContactBatch::Point& point) {
    const Vector now = parting_speed(point, start_a_, start_b_);
    const Vector start = now - parting_speed(point, gain_a_, gain_b_);
    const Vector most = IfThenElse(start < Zero(Tag()), Neg(start),
                                   lesser(get(batch_.tolerance) - start, Zero(Tag())));
    put(point.target, lesser(get(point.target), most) - now);
    scale_levers(point.lever_a, point.lever_b);
    put(point.inverse_mobility, inverse_or_zero(Tag(), mobility(point, point)));
    put(point.impulse.before, Zero(Tag()));
    return IfThenElseZero(now < Zero(Tag()), Neg(now));
  }

  /// Two points that act as one would be singular. A coupling that is a little too weak mends that,
  /// and still leads to the same impulses.
  HWY_INLINE void couple_points() {
    const Vector first = mobility(batch_.first, batch_.first);
    const Vector second = mobility(batch_.second, batch_.second);
    const Vector cross = Set(Tag(), 1 - 0x1p-12F) * mobility(batch_.first, batch_.second);
    put(batch_.first_mobility, first);
    put(batch_.second_mobility, second);
    put(batch_.cross_mobility, cross);
    put(batch_.inverse_determinant, inverse_or_zero(Tag(), first * second - cross * cross));
  }

 private:
  HWY_INLINE Vector get(const FloatLanes& field) const { return Load(Tag(), &field[lane_]); }
  HWY_INLINE void put(FloatLanes& field, Vector value) const { Store(value, Tag(), &field[lane_]); }

  HWY_INLINE void scale_levers(FloatLanes& of_a, FloatLanes& of_b) const {
    put(of_a, get(of_a) * start_a_.w);
    put(of_b, get(of_b) * start_b_.w);
  }

  /// How much a unit impulse on the levers p changes the speed on the levers q, along one
  /// direction.
  HWY_INLINE Vector mobility(const FloatLanes& p_a, const FloatLanes& p_b, const FloatLanes& q_a,
                             const FloatLanes& q_b) const {
    const Vector one = Set(Tag(), 1);
    return gain_a_.w * (one + get(p_a) * get(q_a)) + gain_b_.w * (one + get(p_b) * get(q_b));
  }
  HWY_INLINE Vector mobility(const ContactBatch::Point& p, const ContactBatch::Point& q) const {
    return mobility(p.lever_a, p.lever_b, q.lever_a, q.lever_b);
  }

  HWY_INLINE Vector parting_speed(const ContactBatch::Point& point, const Row& a,
                                  const Row& b) const {
    return (get(batch_.normal_x) * (b.x - a.x) + get(batch_.normal_y) * (b.y - a.y)) +
           (get(point.lever_b) * b.z - get(point.lever_a) * a.z);
  }

  ContactBatch& batch_;
  std::size_t lane_;
  Row start_a_;
  Row start_b_;
  Row gain_a_;
  Row gain_b_;
};

template <class Tag>
void set_up(Tag tag, SetupJob& job) {
  auto approach = Zero(tag);
  for (const BatchRun& run : job.runs) {
    for (ContactBatch& batch : std::span(job.batches + run.first, job.batches + run.end)) {
      for (std::size_t lane = 0; lane < float_lanes; lane += Lanes(tag)) {
        LaneSetup<Tag> setup(batch, lane, job);
        setup.set_friction();
        approach = greater(approach, setup.set_point(batch.first));
        if (run.two_points) {
          approach = greater(approach, setup.set_point(batch.second));
          setup.couple_points();
        }
      }
    }
  }
  job.approach = GetLane(MaxOfLanes(tag, approach));
}

INVAR2D_FLOAT_KERNEL(set_up, SetupJob)

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace invar2d::detail {

HWY_EXPORT(set_up_wide);

void set_up_batches(SetupJob& job, bool simd) { INVAR2D_DISPATCH(set_up, simd, job); }

}  // namespace invar2d::detail
#endif
