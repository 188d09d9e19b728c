#pragma once

namespace invar2d::test {

/// The size of a long test. scripts/sanitize takes the brief one, as it runs ten times as slowly.
template <class Number>
constexpr Number extent([[maybe_unused]] Number full, [[maybe_unused]] Number brief) {
#ifdef INVAR2D_BRIEF_TESTS
  return brief;
#else
  return full;
#endif
}

}  // namespace invar2d::test
