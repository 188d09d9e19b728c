#pragma once

// Sums and products that keep what rounding drops. They need no fused multiply-add, so they give
// the same bits everywhere.

namespace invar2d::detail {

/// The number high + low, about 106 bits wide. `high` is its nearest double.
struct Wide {
  double high = 0;
  double low = 0;
};

/// a + b without error (Knuth).
inline Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// The same in half the work, if |large| ≥ |small|.
inline Wide ordered_sum(double large, double small) {
  const double sum = large + small;
  return {sum, small - (sum - large)};
}

/// a·b without error, short of overflow and underflow (Dekker).
inline Wide exact_product(double a, double b) {
  const auto upper_half = [](double value) {
    const double spread = (0x1p27 + 1) * value;
    return spread - (spread - value);
  };
  const double a_high = upper_half(a);
  const double b_high = upper_half(b);
  const double a_low = a - a_high;
  const double b_low = b - b_high;
  const double product = a * b;
  return {product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low};
}

inline Wide operator+(Wide a, Wide b) {
  const Wide sum = exact_sum(a.high, b.high);
  return ordered_sum(sum.high, sum.low + (a.low + b.low));
}
inline Wide operator-(Wide a) { return {-a.high, -a.low}; }
inline Wide operator-(Wide a, Wide b) { return a + -b; }
inline Wide& operator+=(Wide& a, Wide b) { return a = a + b; }

/// A long sum whose additions need not wait for each other's corrections.
struct RunningSum {
  double sum = 0;
  double dropped = 0;

  void operator+=(double term) {
    const Wide next = exact_sum(sum, term);
    sum = next.high;
    dropped += next.low;
  }
  [[nodiscard]] double value() const { return sum + dropped; }
};

inline Wide operator*(Wide a, Wide b) {
  const Wide product = exact_product(a.high, b.high);
  return ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

inline Wide operator/(Wide a, Wide b) {
  const double first = a.high / b.high;
  return ordered_sum(first, (a - Wide{first} * b).high / b.high);
}

}  // namespace invar2d::detail
