// Included once for each Highway target.
#if defined(INVAR2D_LANE_FLOATS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef INVAR2D_LANE_FLOATS_INL
#undef INVAR2D_LANE_FLOATS_INL
#else
#define INVAR2D_LANE_FLOATS_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

// Rows of four floats, of which each lane names one by its offset, as four vectors.

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

template <class Vector>
struct LaneQuad {
  Vector x;
  Vector y;
  Vector z;
  Vector w;
};

/// Transposes each block of four lanes by itself.
template <class Tag, class Vector>
HWY_INLINE LaneQuad<Vector> transposed(Tag tag, const LaneQuad<Vector>& quad) {
  const hwy::HWY_NAMESPACE::Repartition<double, Tag> pairs;
  const auto low_front = BitCast(pairs, InterleaveLower(tag, quad.x, quad.y));
  const auto low_back = BitCast(pairs, InterleaveLower(tag, quad.z, quad.w));
  const auto high_front = BitCast(pairs, InterleaveUpper(tag, quad.x, quad.y));
  const auto high_back = BitCast(pairs, InterleaveUpper(tag, quad.z, quad.w));
  return {BitCast(tag, InterleaveLower(pairs, low_front, low_back)),
          BitCast(tag, InterleaveUpper(pairs, low_front, low_back)),
          BitCast(tag, InterleaveLower(pairs, high_front, high_back)),
          BitCast(tag, InterleaveUpper(pairs, high_front, high_back))};
}

/// The row of every fourth offset, each in a block.
template <class Tag>
HWY_INLINE hwy::HWY_NAMESPACE::Vec<Tag> load_blocks(Tag tag, const float* rows,
                                                    const std::uint32_t* offsets) {
  if constexpr (MaxLanes(Tag()) == 4) {
    return LoadU(tag, rows + *offsets);
  } else {
    const hwy::HWY_NAMESPACE::Half<Tag> half;
    return Combine(tag, load_blocks(half, rows, offsets + MaxLanes(half)),
                   load_blocks(half, rows, offsets));
  }
}

template <class Tag, class Vector>
HWY_INLINE void store_blocks(Tag tag, Vector blocks, float* rows, const std::uint32_t* offsets) {
  if constexpr (MaxLanes(Tag()) == 4) {
    StoreU(blocks, tag, rows + *offsets);
  } else {
    const hwy::HWY_NAMESPACE::Half<Tag> half;
    store_blocks(half, LowerHalf(half, blocks), rows, offsets);
    store_blocks(half, UpperHalf(half, blocks), rows, offsets + MaxLanes(half));
  }
}

template <class Tag, class Vector = hwy::HWY_NAMESPACE::Vec<Tag>>
HWY_INLINE LaneQuad<Vector> gather_quads(Tag tag, const float* rows, const std::uint32_t* offsets) {
  if constexpr (MaxLanes(Tag()) == 1) {
    const float* row = rows + *offsets;
    return {Set(tag, row[0]), Set(tag, row[1]), Set(tag, row[2]), Set(tag, row[3])};
  } else {
    return transposed(
        tag,
        LaneQuad<Vector>{load_blocks(tag, rows, offsets), load_blocks(tag, rows, offsets + 1),
                         load_blocks(tag, rows, offsets + 2), load_blocks(tag, rows, offsets + 3)});
  }
}

template <class Tag, class Vector>
HWY_INLINE void scatter_quads(Tag tag, const LaneQuad<Vector>& quad, float* rows,
                              const std::uint32_t* offsets) {
  if constexpr (MaxLanes(Tag()) == 1) {
    float* row = rows + *offsets;
    row[0] = GetLane(quad.x);
    row[1] = GetLane(quad.y);
    row[2] = GetLane(quad.z);
    row[3] = GetLane(quad.w);
  } else {
    const LaneQuad<Vector> blocks = transposed(tag, quad);
    store_blocks(tag, blocks.x, rows, offsets);
    store_blocks(tag, blocks.y, rows, offsets + 1);
    store_blocks(tag, blocks.z, rows, offsets + 2);
    store_blocks(tag, blocks.w, rows, offsets + 3);
  }
}

// Not Min and Max, whose results for a NaN or a signed zero differ between CPUs.

template <class Vector>
HWY_INLINE Vector lesser(Vector p, Vector q) {
  return IfThenElse(q < p, q, p);
}
template <class Vector>
HWY_INLINE Vector greater(Vector p, Vector q) {
  return IfThenElse(q > p, q, p);
}

/// Zero for next to nothing, as in an unused lane.
template <class Tag, class Vector>
HWY_INLINE Vector inverse_or_zero(Tag tag, Vector value) {
  const auto is_usable = value > Set(tag, 0x1p-100F);
  return IfThenElseZero(is_usable, Set(tag, 1)) / IfThenElse(is_usable, value, Set(tag, 1));
}

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
