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

/// Four doubles that stand side by side in memory, for each lane.
template <class Vector>
struct LaneRow {
  LaneV2<Vector> front;
  LaneV2<Vector> back;
};

/// Copies with whole vectors, so that the loads which follow find them in the store buffer.
template <class Tag>
HWY_INLINE void copy_row(Tag tag, const void* from, void* to) {
  for (std::size_t k = 0; k < 4; k += MaxLanes(tag)) {
    StoreU(LoadU(tag, static_cast<const double*>(from) + k), tag, static_cast<double*>(to) + k);
  }
}

/// `address(lane)` says where the row of a lane is.
template <class Tag, class Address>
HWY_INLINE LaneRow<hwy::HWY_NAMESPACE::Vec<Tag>> load_rows(Tag tag, const Address& address) {
  constexpr std::size_t width = MaxLanes(Tag());
  alignas(32) double rows[4 * width];
  HWY_UNROLL(4)
  for (std::size_t lane = 0; lane < width; ++lane) {
    copy_row(tag, address(lane), rows + 4 * lane);
  }
  LaneRow<hwy::HWY_NAMESPACE::Vec<Tag>> row{{Zero(tag), Zero(tag)}, {Zero(tag), Zero(tag)}};
  LoadInterleaved4(tag, rows, row.front.x, row.front.y, row.back.x, row.back.y);
  return row;
}

template <class Tag, class Address>
HWY_INLINE void store_rows(Tag tag, const LaneRow<hwy::HWY_NAMESPACE::Vec<Tag>>& row,
                           const Address& address) {
  constexpr std::size_t width = MaxLanes(Tag());
  alignas(32) double rows[4 * width];
  StoreInterleaved4(row.front.x, row.front.y, row.back.x, row.back.y, tag, rows);
  HWY_UNROLL(4)
  for (std::size_t lane = 0; lane < width; ++lane) {
    copy_row(tag, rows + 4 * lane, address(lane));
  }
}

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
