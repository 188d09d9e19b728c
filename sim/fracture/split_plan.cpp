#include "fracture/split_plan.hpp"

#include <algorithm>
#include <invar2d/error.hpp>

#include "fracture/part_split.hpp"
#include "fracture/split_audit.hpp"
#include "geometry/cut.hpp"
#include "geometry/separation.hpp"
#include "geometry/shape_access.hpp"
#include "math/convert.hpp"
#include "math/direction.hpp"
#include "math/exact.hpp"
#include "math/require.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

/// A line in the world's axes, from the parent's centroid.
struct SplitLine {
  V2 point;
  V2 direction;     ///< unit
  double blur = 0;  ///< how far the rounding of world coordinates may have moved it
};

V2 random_direction(Random& random) { return rotate(rotation_of(random.angle()), {1, 0}); }

SplitLine line_from(const Piece& parent, const Line& line) {
  const V2 point = plain(line.point);
  const double blur = 0x1p-50 * (length(point) + length(parent.position));
  return {point - parent.position, unit(plain(line.direction)),
          std::min(blur, 0x1p-20 * parent.shape.area() / parent.shape.radius())};
}

/// A fragment that still has its parent's place and motion.
Piece fragment_of(const Piece& parent, Shape shape, double mass) {
  const double inertia = inertia_of(shape, mass);
  return {std::move(shape), mass,       inertia, parent.position, parent.angle,
          parent.velocity,  parent.spin};
}

Piece fragment_of_same_density(const Piece& parent, Shape shape) {
  const double mass = parent.mass * (shape.area() / parent.shape.area());
  return fragment_of(parent, std::move(shape), mass);
}

/// Unless a difference in inertia could trouble the gate, a fragment keeps the very bits that
/// spawning its shape and mass would give.
bool matters(double difference, double inertia) { return std::abs(difference) > 0x1p-49 * inertia; }

/// Has the moments of a true copy, which the rounding of its vertices would blur.
Piece scaled_copy_of(const Piece& parent, Shape shape, double scale) {
  const double area_ratio = scale * scale;
  const double inertia = parent.inertia * area_ratio * area_ratio;
  Piece copy = fragment_of(parent, std::move(shape), parent.mass * area_ratio);
  if (matters(copy.inertia - inertia, inertia)) {
    copy.inertia = inertia;
  }
  return copy;
}

/// Some pieces of a cut, taken together.
struct CutSide {
  Wide area;
  Wide moment_x;
  Wide moment_y;

  void add(double piece_area, V2 offset) {
    area += Wide{piece_area};
    moment_x += exact_product(piece_area, offset.x);
    moment_y += exact_product(piece_area, offset.y);
  }
  [[nodiscard]] V2 centre() const { return V2{moment_x.high, moment_y.high} / area.high; }
};

/// From the pieces' common centroid to each one's own. The parent's outline is centred only to its
/// rounding, which would swamp the momentum of a small chip.
std::vector<V2> offsets_of(const std::vector<CutPiece>& pieces, Rotation rotation) {
  std::vector<V2> offsets;
  offsets.reserve(pieces.size());
  for (const CutPiece& piece : pieces) {
    offsets.push_back(rotate(rotation, piece.polygon->centroid));
  }
  for (int pass = 0; pass < 2; ++pass) {
    CutSide whole;
    for (std::size_t k = 0; k < pieces.size(); ++k) {
      whole.add(pieces[k].polygon->area, offsets[k]);
    }
    for (V2& offset : offsets) {
      offset -= whole.centre();
    }
  }
  return offsets;
}

/// Rounding the outline of a needle moves area far from the centroid, which can matter to the
/// inertia of a small body. The pieces' own inertia makes up for that, but for no more than
/// rounding explains, and passes on what earlier cuts made up for.
void settle_inertia(const Piece& parent, const std::vector<V2>& offsets,
                    std::vector<Piece>& pieces) {
  const double plain_inertia = inertia_of(parent.shape, parent.mass);
  Wide missing{plain_inertia};
  double own_inertia = 0;
  for (std::size_t k = 0; k < pieces.size(); ++k) {
    missing += -exact_sum(pieces[k].inertia, pieces[k].mass * dot(offsets[k], offsets[k]));
    own_inertia += pieces[k].inertia;
  }
  const double squared_radius = parent.shape.radius() * parent.shape.radius();
  const double density = parent.mass / parent.shape.area();
  const double rounding = 0x1p-49 * (density * squared_radius) * squared_radius;
  const double excess =
      (parent.inertia - plain_inertia) + std::clamp(missing.high, -rounding, rounding);
  if (own_inertia > 0 && matters(excess, parent.inertia)) {
    for (Piece& piece : pieces) {
      piece.inertia += piece.inertia * std::max(excess / own_inertia, -0.5);
    }
  }
}

/// Each piece moves as that part of the parent did, v + ω × r. The sides then get ±μ·s along the
/// line of their centres, which adds ½μs² and nothing else.
SplitPlan plan_cut(const Piece& parent, const SplitRule& rule, const SplitLine& line, V2 gravity) {
  const Rotation rotation = rotation_of(parent.angle);
  const std::vector<CutPiece> pieces =
      cut_polygon(*ShapeAccess::polygon(parent.shape), unrotate(rotation, line.point),
                  unrotate(rotation, line.direction), line.blur);
  SplitPlan plan;
  if (pieces.empty()) {
    return plan;
  }
  const std::vector<V2> offsets = offsets_of(pieces, rotation);
  CutSide left;
  CutSide right;
  for (std::size_t k = 0; k < pieces.size(); ++k) {
    (pieces[k].left ? left : right).add(pieces[k].polygon->area, offsets[k]);
  }
  const V2 apart = left.centre() - right.centre();
  const V2 parting = rule.separation * (apart == V2{} ? perp(line.direction) : unit(apart));
  const double left_share = (left.area / (left.area + right.area)).high;
  const double right_share = (right.area / (left.area + right.area)).high;

  for (std::size_t k = 0; k < pieces.size(); ++k) {
    // A share of the pieces' own area, not of the parent's. Rounding a new vertex changes the area
    // by about 2⁻⁵³·R², which for a sliver is far more than a rounding of its mass.
    const double share = (Wide{pieces[k].polygon->area} / (left.area + right.area)).high;
    Piece fragment = fragment_of(parent, ShapeAccess::wrap(pieces[k].polygon), share * parent.mass);
    fragment.position += offsets[k];
    fragment.velocity +=
        parent.spin * perp(offsets[k]) + (pieces[k].left ? right_share : -left_share) * parting;
    plan.fragments.push_back(std::move(fragment));
  }
  settle_inertia(parent, offsets, plan.fragments);
  const double reduced_mass = parent.mass * left_share * right_share;
  plan.booked.energy = 0.5 * reduced_mass * rule.separation * rule.separation;
  audit_split(parent, gravity, reduced_mass * parting, plan);
  return plan;
}

Shape shape_of_half(const Shape& parent, const SplitRule& rule, Random& random) {
  if (rule.child_shapes.empty()) {
    return parent.scaled(rule.scale);
  }
  const auto last = static_cast<std::int64_t>(rule.child_shapes.size()) - 1;
  const Shape& drawn = rule.child_shapes[static_cast<std::size_t>(random.integer(0, last))];
  return drawn.scaled(rule.scale * (parent.radius() / drawn.radius()));
}

/// How far a shape reaches from its centroid along a unit vector in its own axes.
double reach_along(const Shape& shape, V2 direction) {
  const Polygon* polygon = ShapeAccess::polygon(shape);
  if (polygon == nullptr) {
    return shape.radius();
  }
  double reach = 0;
  for (const V2 point : polygon->outline) {
    reach = std::max(reach, dot(point, direction) + polygon->skin);
  }
  for (std::size_t k = 0; polygon->kind == ShapeKind::compound && k < polygon->cores.size(); ++k) {
    reach = std::max(reach,
                     project(polygon->cores[k].corners, direction).high + polygon->cores[k].skin);
  }
  return reach;
}

/// Moves each fragment that still lies in or beyond something solid. Moving a mass m of velocity v
/// by s adds m·s × v to the angular momentum and −m·g·s to the potential energy.
void move_to_free_places(const Obstacles& obstacles, const Piece& parent, V2 gravity,
                         SplitPlan& plan) {
  for (Piece& fragment : plan.fragments) {
    const V2 way = way_to_free_place(obstacles, parent, fragment);
    const double lifted = -dot(gravity, fragment.mass * way);
    fragment.position += way;
    plan.booked.angular_momentum += cross(fragment.mass * way, fragment.velocity);
    plan.booked.energy += lifted;
    plan.booked_potential += lifted;
  }
}

/// Whether the halves, with their centroids on the parent's, lie within its outline.
bool halves_fit_inside(const Shape& parent, const SplitRule& rule) {
  const Polygon* polygon = ShapeAccess::polygon(parent);
  return rule.child_shapes.empty() && rule.scale <= 1 &&
         (polygon == nullptr || polygon->cores.size() == 1);
}

/// The law is that of true halves, whatever the rule's numbers say: each has m/2, I/4 and 2ω. That
/// keeps ΣIω and adds ½Iω², and parting adds ½(m/4)s².
SplitPlan plan_halves(const Piece& parent, const SplitRule& rule, const SplitLine& line, V2 gravity,
                      Random& random, const Obstacles* obstacles) {
  const Shape left = shape_of_half(parent.shape, rule, random);
  const Shape right = rule.child_shapes.empty() ? left : shape_of_half(parent.shape, rule, random);
  const V2 normal = perp(line.direction);
  const V2 own_normal = unrotate(rotation_of(parent.angle), normal);
  const double touching = 0.5 * (reach_along(left, -own_normal) + reach_along(right, own_normal));
  // A line near the parent's rim still passes between the two centroids.
  const double line_distance = std::min(std::abs(dot(line.point, normal)), parent.shape.radius());
  const double distance =
      (1 + 0x1p-30) * std::max(touching, line_distance) + 0x1p-50 * length(parent.position);

  SplitPlan plan;
  double share = 1;
  for (const double side : {1.0, -1.0}) {
    const Shape& shape = side > 0 ? left : right;
    Piece half = rule.child_shapes.empty() ? scaled_copy_of(parent, shape, rule.scale)
                                           : fragment_of_same_density(parent, shape);
    half.velocity += side * 0.5 * rule.separation * normal;
    half.spin *= rule.spin_factor;
    if (obstacles != nullptr) {
      share = std::min(share, free_share_of(*obstacles, half, side * distance * normal));
    }
    plan.fragments.push_back(std::move(half));
  }
  // Both stop where the first is stopped. That keeps their centre of mass, and so the law.
  plan.fragments[0].position += share * distance * normal;
  plan.fragments[1].position -= share * distance * normal;
  const double reduced_mass = parent.mass / 4;
  plan.booked.energy = 0.5 * parent.inertia * parent.spin * parent.spin +
                       0.5 * reduced_mass * rule.separation * rule.separation;
  if (obstacles != nullptr && !halves_fit_inside(parent.shape, rule)) {
    move_to_free_places(*obstacles, parent, gravity, plan);
  }
  audit_split(parent, gravity, reduced_mass * rule.separation * normal, plan);
  plan.errors.spin_momentum = spin_momentum_error(parent, plan.fragments);
  return plan;
}

Shape arcade_shape(const Shape& parent, double radius, Random& random) {
  if (parent.is_circle()) {
    return Shape::circle(radius);
  }
  const auto vertices = static_cast<int>(random.integer(5, 8));
  return Shape::rock(radius, vertices, 0.3, random);
}

/// The law has three parts: the mass Δm vanishes with the parent's motion; each fragment is moved
/// by its offset o; and each is kicked by u, which is parallel to o.
SplitPlan plan_arcade(const Piece& parent, const SplitRule& rule, V2 gravity, Random& random,
                      const Obstacles* obstacles) {
  SplitPlan plan;
  const V2 heading = random_direction(random);
  double mass_change = -parent.mass;
  double inertia_change = -parent.inertia;
  V2 moved;                // Σ m·o
  V2 kicked;               // Σ m·u
  double kick_energy = 0;  // Σ ½m·u²
  for (const V2 direction : {heading, -heading}) {
    const double scale = random.between(rule.min_scale, rule.max_scale);
    const double speed = random.between(rule.min_kick, rule.max_kick) + 0.5 * rule.separation;
    const double radius = scale * parent.shape.radius();
    Piece fragment = fragment_of(parent, arcade_shape(parent.shape, radius, random),
                                 parent.mass * scale * scale);
    const double distance = obstacles != nullptr
                                ? radius * free_share_of(*obstacles, fragment, radius * direction)
                                : radius;
    fragment.position += distance * direction;
    fragment.velocity += speed * direction;
    mass_change += fragment.mass;
    inertia_change += fragment.inertia;
    moved += fragment.mass * distance * direction;
    kicked += fragment.mass * speed * direction;
    kick_energy += 0.5 * fragment.mass * speed * speed;
    plan.fragments.push_back(std::move(fragment));
  }
  if (rule.lossy) {
    const V2 momentum = mass_change * parent.velocity + kicked;
    plan.booked_potential = -dot(gravity, mass_change * parent.position + moved);
    plan.booked.mass = mass_change;
    plan.booked.momentum = exported(momentum);
    plan.booked.angular_momentum = cross(parent.position, momentum) +
                                   cross(moved, parent.velocity) + inertia_change * parent.spin;
    plan.booked.energy = dot(0.5 * mass_change * parent.velocity + kicked, parent.velocity) +
                         kick_energy + 0.5 * inertia_change * parent.spin * parent.spin +
                         plan.booked_potential;
  }
  if (obstacles != nullptr) {
    move_to_free_places(*obstacles, parent, gravity, plan);
  }
  audit_split(parent, gravity, {}, plan);
  return plan;
}

void check_mode(const Shape& shape, SplitMode mode) {
  const Polygon* polygon = ShapeAccess::polygon(shape);
  require(polygon == nullptr || !polygon->has_lines,
          "a segment or a chain has no area, and cannot be split");
  require(mode != SplitMode::cut || polygon != nullptr,
          "a disc cannot be cut: split it in \"halves\", or give it a polygon");
  require(mode != SplitMode::cut || shape.kind() != ShapeKind::compound,
          "a body of parts cannot be cut: split it into its \"parts\"");
  require(mode != SplitMode::cut || shape.rounding() == 0,
          "a capsule or a rounded polygon cannot be cut: split it in \"halves\"");
  require(mode != SplitMode::parts || shape.kind() == ShapeKind::compound,
          "only a body of parts can be split into \"parts\"");
}

}  // namespace

SplitMode mode_for(const Shape& shape, const SplitRule& rule) {
  if (rule.mode != SplitMode::automatic) {
    return rule.mode;
  }
  if (shape.kind() == ShapeKind::compound) {
    return SplitMode::parts;
  }
  return ShapeAccess::skin(shape) > 0 ? SplitMode::halves : SplitMode::cut;
}

bool line_hits(const Piece& body, const Line& line) {
  const SplitLine own = line_from(body, line);
  const Polygon* polygon = ShapeAccess::polygon(body.shape);
  if (polygon == nullptr) {
    return std::abs(cross(own.direction, own.point)) < body.shape.radius() - own.blur;
  }
  const Rotation rotation = rotation_of(body.angle);
  if (!polygon->is_sharp()) {
    return std::ranges::any_of(polygon->cores, [&](const Convex& core) {
      const Projection span = project(core.corners, perp(unrotate(rotation, own.direction)),
                                      unrotate(rotation, own.point));
      return span.low - core.skin < -own.blur && span.high + core.skin > own.blur;
    });
  }
  return line_crosses(*polygon, unrotate(rotation, own.point), unrotate(rotation, own.direction),
                      own.blur);
}

// A fragment of radius r starts at most max(R, r) from the centroid, and may then be moved.
double obstacle_reach(const Piece& parent, const SplitRule& rule) {
  const SplitMode mode = mode_for(parent.shape, rule);
  if (mode == SplitMode::cut || mode == SplitMode::parts) {
    return 0;
  }
  // A rock's farthest vertex is within twice its nominal radius of its centroid.
  const double scale =
      mode == SplitMode::halves ? rule.scale : 2 * std::max(rule.min_scale, rule.max_scale);
  return parent.shape.radius() * (std::max(1.0, scale) + scale + free_place_range * (1 + scale));
}

SplitPlan plan_split(const Piece& parent, const SplitRule& rule, const std::optional<Line>& line,
                     V2 gravity, Random& random, const Obstacles* obstacles) {
  if (line && !line_hits(parent, *line)) {
    return {};
  }
  const SplitMode mode = mode_for(parent.shape, rule);
  check_mode(parent.shape, mode);
  if (mode == SplitMode::arcade) {
    return plan_arcade(parent, rule, gravity, random, obstacles);
  }
  if (mode == SplitMode::parts) {
    return plan_parts(parent, rule, gravity);
  }
  const SplitLine through =
      line ? line_from(parent, *line) : SplitLine{{}, random_direction(random)};
  return mode == SplitMode::halves ? plan_halves(parent, rule, through, gravity, random, obstacles)
                                   : plan_cut(parent, rule, through, gravity);
}

}  // namespace invar2d::detail
