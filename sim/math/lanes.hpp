#pragma once

#include <cstddef>

namespace invar2d::detail {

/// Vector loops work on groups of four doubles, whatever the CPU's width: a narrower one takes a
/// group in several turns. So every sum has the same terms in the same order on every machine.
inline constexpr std::size_t group_lanes = 4;

/// The iterative solver's floats go in groups of this many. No sum crosses their lanes.
inline constexpr std::size_t float_lanes = 16;

/// The bodies of one task. Sums are combined chunk by chunk, so this is part of the results.
inline constexpr std::size_t bodies_per_chunk = 4096;

/// The contacts of one task, which are no part of the results.
inline constexpr std::size_t contacts_per_chunk = 1024;

}  // namespace invar2d::detail

/// For *_simd.cpp files: defines the kernels `name_wide` and `name_narrow` from a template `name`
/// whose first argument is a Highway tag. The narrow one, of a single lane, is the scalar path.
#define INVAR2D_KERNEL(name, Job) INVAR2D_KERNEL_OF(double, detail::group_lanes, name, Job)
#define INVAR2D_FLOAT_KERNEL(name, Job) INVAR2D_KERNEL_OF(float, detail::float_lanes, name, Job)
#define INVAR2D_KERNEL_OF(Number, lanes, name, Job)                               \
  void name##_wide(Job& job) { /* NOLINT(bugprone-macro-parentheses) */           \
    name(hwy::HWY_NAMESPACE::CappedTag<Number, lanes>(), job);                    \
  }                                                                               \
  HWY_MAYBE_UNUSED inline void name##_narrow(Job& job) { /* NOLINT(bugprone-*) */ \
    name(hwy::HWY_NAMESPACE::CappedTag<Number, 1>(), job);                        \
  }

/// Runs such a kernel: on the best target that the CPU has, or on one lane of the baseline.
#define INVAR2D_DISPATCH(name, simd, job) \
  ((simd) ? HWY_DYNAMIC_DISPATCH(name##_wide)(job) : HWY_STATIC_DISPATCH(name##_narrow)(job))
