#include "laws/causes.hpp"

#include <map>

namespace invar2d::detail::laws {
namespace {

/// A contact or a joint, as one of its bodies has it.
struct Bond {
  std::uint32_t other = 0;
  V2 toward;  ///< the other; zero for a joint
};

using Bonds = std::multimap<std::uint32_t, Bond>;

Bonds bonds_of(const Subject& subject) {
  Bonds bonds;
  for (const PairTouch& touch : subject.touches) {
    if (are_solid(subject, touch.a, touch.b)) {
      bonds.insert({{touch.a, {touch.b, touch.normal}}, {touch.b, {touch.a, -touch.normal}}});
    }
  }
  for (const Joint& joint : subject.joints) {
    if (joint.is_rigid()) {
      bonds.insert({{joint.a, {joint.b}}, {joint.b, {joint.a}}});
    }
  }
  return bonds;
}

/// The nearest kinematic body that moves, over dynamic ones, and the way from it to the last.
std::optional<Bond> nearest_mover(const Bodies& bodies, const Bonds& bonds, std::uint32_t from) {
  constexpr std::size_t most_bodies = 64;
  std::vector<std::uint32_t> reached{from};
  for (std::size_t next = 0; next < std::min(reached.size(), most_bodies); ++next) {
    const auto [first, end] = bonds.equal_range(reached[next]);
    for (auto each = first; each != end; ++each) {
      const Bond& bond = each->second;
      if (bodies.has(bond.other, flag::kinematic) && bodies.motion(bond.other) != Motion{}) {
        return Bond{bond.other, -bond.toward};
      }
      if (bodies.is_dynamic(bond.other) && std::ranges::count(reached, bond.other) == 0) {
        reached.push_back(bond.other);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

void find_presser(const Inquiry& inquiry, Finding& finding) {
  const Bodies& bodies = inquiry.subject.bodies;
  const std::uint32_t victim =
      bodies.is_dynamic(finding.a.index) ? finding.a.index : finding.b.index;
  const Bonds bonds = bonds_of(inquiry.subject);
  const std::optional<Bond> mover = nearest_mover(bodies, bonds, victim);
  if (!mover) {
    return;
  }
  // What it is pressed against lies the way that it is pressed.
  Bond anvil{nobody};
  const auto [first, end] = bonds.equal_range(victim);
  for (auto each = first; each != end; ++each) {
    const Bond& bond = each->second;
    if (bond.other != mover->other &&
        dot(bond.toward, mover->toward) > std::max(dot(anvil.toward, mover->toward), 0.1)) {
      anvil = bond;
    }
  }
  if (anvil.other != nobody || law_of(finding.clause) == Law::joint) {
    finding.crushed = inquiry.findings.id_of(victim);
    finding.presser = inquiry.findings.id_of(mover->other);
    finding.anvil = inquiry.findings.id_of(anvil.other);
  }
}

}  // namespace invar2d::detail::laws
