#pragma once

#include <Eigen/Core>

namespace invar2d {

/// Unaligned, so that its layout does not depend on the host's vector flags.
using Vec2 = Eigen::Matrix<double, 2, 1, Eigen::DontAlign>;

// Unlike the C library's, these give the same bits on every machine. They are within 2 ulps.
[[nodiscard]] double sine(double angle);
[[nodiscard]] double cosine(double angle);
[[nodiscard]] double arctangent(double y, double x);

/// `vector` turned by `angle` radians, +x toward +y.
[[nodiscard]] Vec2 rotated(const Vec2& vector, double angle);

}  // namespace invar2d
