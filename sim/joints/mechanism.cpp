#include "joints/mechanism.hpp"

#include <algorithm>

#include "joints/joint_kind.hpp"
#include "model/disjoint_sets.hpp"

namespace invar2d::detail {

Mechanism::Mechanism(const Scene& scene, const std::vector<Joint>& all_joints,
                     std::span<const std::uint32_t> joints)
    : slots_{walls_slot}, joints_(joints.begin(), joints.end()) {
  const Bodies& all_bodies = scene.bodies;
  for (const std::uint32_t slot : joints) {
    slots_.insert(slots_.end(), {all_joints[slot].a, all_joints[slot].b});
  }
  const auto comes_first = [&](std::uint32_t a, std::uint32_t b) {
    return a != b && first_of(ordered_key(all_bodies, a, b)) == a;
  };
  std::sort(slots_.begin(), slots_.end(), comes_first);
  slots_.erase(std::unique(slots_.begin(), slots_.end()), slots_.end());
  const auto link = [&](std::uint32_t body) {
    return static_cast<std::uint32_t>(
        std::lower_bound(slots_.begin(), slots_.end(), body, comes_first) - slots_.begin());
  };
  dynamic_count_ = link(walls_slot);
  for (const std::uint32_t slot : joints) {
    const Joint& joint = all_joints[slot];
    ends_.push_back({link(joint.a), link(joint.b)});
    row_count_ += kind_of(joint.type()).rows(joint, {}).count;
    rigid_joints_ += joint.is_rigid() ? 1 : 0;
    if (joint.has_spring()) {
      springs_.push_back(slot);
    }
  }
  choose_compliance(all_bodies, all_joints);
  if (joints.size() + 1 == dynamic_count_ &&
      Ragdoll::suits(all_bodies, all_joints, bodies(), joints)) {
    ragdoll_.emplace(all_bodies, all_joints, scene.joint_graph, bodies().front());
    is_limp_ = std::ranges::all_of(bodies(), [&](std::uint32_t body) {
      return !all_bodies.uses(body, feature::part_materials) &&
             scene.catalog.traits(body).material.restitution.value_or(
                 scene.setup.surface.restitution) == 0;
    });
  }
}

/// A tree of joints can always be met, and is rigid. A loop may not: a flat bridge between two pins
/// would need an endless tension. So each row of a mechanism with a loop is a damped spring, of the
/// stiffness k = M/(ε·dt²) with M the mechanism's mass. Under its own weight it gives ε·g·dt²,
/// which is 3e-9 m on Earth at 60 Hz. Links of length L then sag by the angle ∛(ε·g·dt²/L ·
/// load/M).
void Mechanism::choose_compliance(const Bodies& all_bodies, const std::vector<Joint>& all_joints) {
  constexpr double epsilon = 1e-6;
  DisjointSets sets;
  sets.clear(dynamic_count_ + 1);
  // All anchors are one.
  const auto root = [&](std::uint32_t link) {
    return sets.root(std::min(link, static_cast<std::uint32_t>(dynamic_count_)));
  };
  bool looped = false;
  for (std::size_t k = 0; k < joints_.size(); ++k) {
    if (all_joints[joints_[k]].is_rigid()) {
      looped = looped || root(ends_[k].a) == root(ends_[k].b);
      sets.unite(root(ends_[k].a), root(ends_[k].b));
    }
  }
  if (!looped) {
    return;
  }
  double mass = 0;
  double radius = 0;
  double thinnest = no_bound;
  for (const std::uint32_t body : bodies()) {
    thinnest = std::min(thinnest, all_bodies.thickness[body]);
    mass += all_bodies.mass[body];
    radius = std::max(radius, all_bodies.radius[body]);
  }
  give_ = epsilon / mass;
  turn_give_ = give_ / (radius * radius);
  constexpr std::size_t vast = 1000;
  constexpr double slight_share = 3e-5;
  slight_travel_ = rigid_joints_ > vast ? slight_share * thinnest : 0;
}

/// Calls `visit(k, place, coordinate)` for each row of the k-th joint.
template <class Visit>
void Mechanism::for_each_row(const Context& context, const Visit& visit) {
  const Bodies& all = context.bodies;
  frames_.resize(slots_.size());
  for (std::size_t link = 0; link < slots_.size(); ++link) {
    frames_[link] = frame_of(all, slots_[link]);
  }
  for (std::size_t k = 0; k < joints_.size(); ++k) {
    const Joint& joint = context.joints[joints_[k]];
    prefetch_ahead(joint);
    const Frame& b = frames_[ends_[k].b];
    const JointRows made =
        kind_of(joint.type())
            .rows(joint, {anchors_of(joint, frames_[ends_[k].a], b), rotate(b.rotation, joint.axis),
                          (all.angle[joint.a] - all.angle[joint.b]) - joint.angle});
    // No torque moves two bodies that cannot turn.
    const bool turns = all.turns(joint.a) || all.turns(joint.b);
    for (std::uint8_t place = 0; place < made.count; ++place) {
      if (turns || made.rows[place].jacobian.direction != V2{}) {
        visit(k, place, made.rows[place]);
      }
    }
  }
}

void Mechanism::append_to(const Context& context, RowSystem& system) {
  const auto first = static_cast<std::uint32_t>(system.links.size());
  for (const std::uint32_t body : slots_) {
    system.links.push_back(link_of(context.bodies, body));
  }
  for_each_row(context, [&](std::size_t k, std::uint8_t place, const JointRows::Coordinate& made) {
    // Written in place, as a copy would wait for its parts.
    Row& row = system.rows.emplace_back();
    prefetch_ahead(row);
    row.role = made.role;
    row.jacobian = made.jacobian;
    row.error = made.error;
    row.a = first + ends_[k].a;
    row.b = first + ends_[k].b;
    row.source = joints_[k];
    row.place = place;
    row.shift = context.joints[joints_[k]].shift;
    row.target = system.rate(row);
    if (row.role == RowRole::hold) {
      row.bound_by(no_bound);
    }
    if (row.role == RowRole::hold || context.joints[row.source].type() == JointType::rope) {
      row.compliance = give(row);
    }
  });
}

DirectSolver& Mechanism::load(const Context& context) {
  solver_.clear();
  append_to(context, solver_);
  return solver_;
}

void Mechanism::measure_errors(const Context& context) {
  auto row = solver_.rows.begin();
  for_each_row(context, [&](std::size_t /*k*/, std::uint8_t /*place*/,
                            const JointRows::Coordinate& made) { (row++)->error = made.error; });
}

}  // namespace invar2d::detail
