// Included once for each Highway target.
#if defined(INVAR2D_LANE_V2_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef INVAR2D_LANE_V2_INL
#undef INVAR2D_LANE_V2_INL
#else
#define INVAR2D_LANE_V2_INL
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

/// A `V2` in each lane. Each operation has the terms of its namesake in v2.hpp, in the same order.
/// Give it both members: on AArch64, GCC compiles an implicit constructor for another target.
template <class Vector>
struct LaneV2 {
  Vector x;
  Vector y;
};

template <class Vector>
HWY_INLINE LaneV2<Vector> operator+(LaneV2<Vector> a, LaneV2<Vector> b) {
  return {a.x + b.x, a.y + b.y};
}
template <class Vector>
HWY_INLINE LaneV2<Vector> operator-(LaneV2<Vector> a, LaneV2<Vector> b) {
  return {a.x - b.x, a.y - b.y};
}
template <class Vector>
HWY_INLINE LaneV2<Vector> operator-(LaneV2<Vector> a) {
  return {Neg(a.x), Neg(a.y)};
}
template <class Vector>
HWY_INLINE LaneV2<Vector> operator*(Vector s, LaneV2<Vector> a) {
  return {s * a.x, s * a.y};
}
template <class Vector>
HWY_INLINE Vector dot(LaneV2<Vector> a, LaneV2<Vector> b) {
  return a.x * b.x + a.y * b.y;
}
template <class Vector>
HWY_INLINE Vector cross(LaneV2<Vector> a, LaneV2<Vector> b) {
  return a.x * b.y - a.y * b.x;
}
template <class Vector>
HWY_INLINE LaneV2<Vector> perp(LaneV2<Vector> a) {
  return {Neg(a.y), a.x};
}

/// `q` is a cosine and a sine.
template <class Vector>
HWY_INLINE LaneV2<Vector> rotate(LaneV2<Vector> q, LaneV2<Vector> a) {
  return {q.x * a.x - q.y * a.y, q.y * a.x + q.x * a.y};
}
template <class Vector>
HWY_INLINE LaneV2<Vector> unrotate(LaneV2<Vector> q, LaneV2<Vector> a) {
  return {q.x * a.x + q.y * a.y, q.x * a.y - q.y * a.x};
}

template <class Mask, class Vector>
HWY_INLINE LaneV2<Vector> choose(Mask mask, LaneV2<Vector> yes, LaneV2<Vector> no) {
  return {IfThenElse(mask, yes.x, no.x), IfThenElse(mask, yes.y, no.y)};
}

/// Two doubles from `address(lane)` in each block, for every second lane from the `first`.
template <class Tag, class Address>
HWY_INLINE hwy::HWY_NAMESPACE::Vec<Tag> load_twins(Tag tag, const Address& address,
                                                   std::size_t first) {
  if constexpr (MaxLanes(Tag()) == 2) {
    return LoadU(tag, address(first));
  } else {
    const hwy::HWY_NAMESPACE::Half<Tag> half;
    return Combine(tag, load_twins(half, address, first + MaxLanes(half)),
                   load_twins(half, address, first));
  }
}

/// `address(lane)` says where the x of a lane is, which its y follows.
template <class Tag, class Address>
HWY_INLINE LaneV2<hwy::HWY_NAMESPACE::Vec<Tag>> gather_points(Tag tag, const Address& address) {
  if constexpr (MaxLanes(Tag()) == 1) {
    return {Set(tag, address(0)[0]), Set(tag, address(0)[1])};
  } else {
    const auto even = load_twins(tag, address, 0);
    const auto odd = load_twins(tag, address, 1);
    return {InterleaveLower(tag, even, odd), InterleaveUpper(tag, even, odd)};
  }
}

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
