#include "laws/causes.hpp"

#include "math/trigonometry.hpp"
#include "model/pair_index.hpp"

namespace invar2d::detail::laws {
namespace {

/// A contact or a joint, as one of its bodies has it.
struct Bond {
  std::uint32_t other = 0;
  V2 toward;  ///< the other; zero for a joint
};

class Bonds {
 public:
  explicit Bonds(const Subject& subject) : subject_(subject) {}

  std::vector<Bond> of(std::uint32_t body) {
    std::vector<Bond> bonds;
    touches_.for_each(subject_.touches, body, [&](const PairTouch& touch) {
      if (touch.sensor == 0 && are_solid(subject_, touch.a, touch.b)) {
        bonds.push_back(touch.a == body ? Bond{touch.b, touch.normal}
                                        : Bond{touch.a, -touch.normal});
      }
    });
    subject_.joint_graph.for_each_joint(body, [&](std::uint32_t slot) {
      if (const Joint& joint = subject_.joints[slot]; joint.is_rigid()) {
        bonds.push_back({joint.other_than(body)});
      }
    });
    return bonds;
  }

 private:
  const Subject& subject_;
  PairIndex touches_;
};

bool is_mover(const Bodies& bodies, std::uint32_t body) {
  return bodies.has(body, flag::kinematic) && bodies.motion(body) != Motion{};
}

/// The nearest kinematic body that moves, over dynamic ones, and the way from it to the last.
std::optional<Bond> nearest_mover(const Bodies& bodies, Bonds& bonds, std::uint32_t from) {
  constexpr std::size_t most_bodies = 64;
  std::vector<std::uint32_t> reached{from};
  for (std::size_t next = 0; next < std::min(reached.size(), most_bodies); ++next) {
    for (const Bond& bond : bonds.of(reached[next])) {
      if (is_mover(bodies, bond.other)) {
        return Bond{bond.other, -bond.toward};
      }
      if (bodies.is_dynamic(bond.other) && std::ranges::count(reached, bond.other) == 0) {
        reached.push_back(bond.other);
      }
    }
  }
  return std::nullopt;
}

/// What a body is pressed against lies the way that it is pressed.
std::uint32_t touching_anvil(Bonds& bonds, std::uint32_t victim, const Bond& mover) {
  Bond anvil{nobody};
  for (const Bond& bond : bonds.of(victim)) {
    if (bond.other != mover.other &&
        dot(bond.toward, mover.toward) > std::max(dot(anvil.toward, mover.toward), 0.1)) {
      anvil = bond;
    }
  }
  return anvil.other;
}

bool may_be_within(const Subject& subject, std::uint32_t body, V2 point, double reach) {
  if (body == walls_slot) {
    return subject.def.boundary == Boundary::walls;
  }
  if (body == tiles_slot) {
    return subject.def.tiles != nullptr;
  }
  const V2 offset = subject.short_way(point - subject.bodies.position(body));
  return length(offset) < reach + subject.bodies.radius[body];
}

/// The first solid just ahead of a body, the way that the mover goes. Late in a crush the normals
/// have turned round, and the body is pushed out backwards, off its anvil.
std::uint32_t anvil_ahead(Inquiry& inquiry, std::uint32_t victim, std::uint32_t mover) {
  const Subject& subject = inquiry.subject;
  const Bodies& bodies = subject.bodies;
  const V2 centre = bodies.position(victim);
  const V2 arm = subject.short_way(centre - bodies.position(mover));
  const V2 velocity = bodies.velocity(mover) + bodies.spin[mover] * perp(arm);
  if (velocity == V2{}) {
    return nobody;
  }
  const double reach = 3 * bodies.radius[victim];
  const V2 way = reach / length(velocity) * velocity;
  std::uint32_t anvil = nobody;
  double nearest = endless;
  std::vector<Crossing> crossings;
  for (std::uint32_t body = 0; body < bodies.count; ++body) {
    if (body == victim || body == mover || !may_be_within(subject, body, centre, reach) ||
        !are_solid(subject, victim, body)) {
      continue;
    }
    const V2 offset =
        body < first_body_slot ? centre : subject.short_way(centre - bodies.position(body));
    const Rotation turn = rotation_of(bodies.angle[body]);
    const Solid solid = inquiry.solid_of(body);
    solid.find_crossings(unrotate(turn, offset), unrotate(turn, offset + way), crossings);
    if (!crossings.empty() && crossings.front().share < nearest) {
      nearest = crossings.front().share;
      anvil = body;
    }
  }
  return anvil;
}

}  // namespace

void find_presser(Inquiry& inquiry, Finding& finding) {
  const Bodies& bodies = inquiry.subject.bodies;
  if (!inquiry.has_conveyors && !inquiry.has_kinematic) {
    return;
  }
  const auto [victim, other] = bodies.is_dynamic(finding.a.index)
                                   ? std::pair{finding.a.index, finding.b.index}
                                   : std::pair{finding.b.index, finding.a.index};
  const Law law = law_of(finding.clause);
  const bool overlaps = law == Law::penetration || law == Law::tunnelling;
  Bonds bonds(inquiry.subject);
  std::optional<Bond> mover = nearest_mover(bodies, bonds, victim);
  std::uint32_t anvil = mover ? touching_anvil(bonds, victim, *mover) : nobody;
  if (anvil == nobody && overlaps) {
    if (is_mover(bodies, other)) {
      mover = Bond{other};
      anvil = anvil_ahead(inquiry, victim, other);
    } else if (mover && !bodies.is_dynamic(other) &&
               inquiry.touches.between(victim, other) != nullptr) {
      anvil = other;  // it has sunk so far that their normal has turned round
    }
  }
  if (mover && (anvil != nobody || law == Law::joint)) {
    finding.crushed = inquiry.findings.id_of(victim);
    finding.presser = inquiry.findings.id_of(mover->other);
    finding.is_crushable = bodies.has(victim, flag::crushable);
    finding.anvil = inquiry.findings.id_of(anvil);
  }
  const std::vector<Bond> own = bonds.of(victim);
  for (const Bond& bond : own) {
    if (law == Law::contact && own.size() > 1 && bodies.uses(bond.other, feature::conveyor)) {
      finding.conveyor = inquiry.findings.id_of(bond.other);
    }
  }
}

}  // namespace invar2d::detail::laws
