#include "contacts/assembly.hpp"

#include <algorithm>

#include "collide/surfaces.hpp"

namespace invar2d::detail {

void Assembly::clear(const Bodies& bodies) {
  for (const Link& each : std::span(solver.links).first(adopted_)) {
    link_of_[each.body] = no_link;
  }
  adopted_ = 0;
  solver.clear();
  link_of_.resize(std::max<std::size_t>(link_of_.size(), bodies.count), no_link);
}

void Assembly::start_with_holders(const Context& context, const Mechanisms& mechanisms,
                                  const Contact& contact) {
  clear(context.bodies);
  Mechanism* const of_a = holder_of(context, mechanisms, contact.a);
  Mechanism* const of_b = holder_of(context, mechanisms, contact.b);
  for (Mechanism* mechanism : {of_a, of_b != of_a ? of_b : nullptr}) {
    if (mechanism != nullptr) {
      mechanism->append_to(context, solver);
    }
  }
  adopt_links();
}

void Assembly::adopt_links() {
  for (; adopted_ < solver.links.size(); ++adopted_) {
    link_of_[solver.links[adopted_].body] = static_cast<std::uint32_t>(adopted_);
  }
}

std::uint32_t Assembly::link(const Bodies& bodies, std::uint32_t body) {
  if (link_of_[body] == no_link) {
    solver.links.push_back(link_of(bodies, body));
    adopt_links();
  }
  return link_of_[body];
}

/// Both points lie on one tangent, so one row of friction serves them.
std::span<Row> Assembly::add_contact(const Scene& scene, const Contact& contact,
                                     std::uint32_t index, double time) {
  const std::size_t first = solver.rows.size();
  const std::uint32_t a = link(scene.bodies, contact.a);
  const std::uint32_t b = link(scene.bodies, contact.b);
  Row row{.role = RowRole::contact, .a = a, .b = b, .source = index, .shift = contact.shift};
  for (const ContactPoint& point : std::span(contact.points).first(contact.count)) {
    row.jacobian = {contact.normal, point.lever_a, point.lever_b};
    row.error = -point.depth;
    row.target = std::min(point.depth, 0.0) / time;
    row.high = no_bound;
    solver.rows.push_back(row);
    ++row.place;
  }
  if (contact.surface.friction > 0) {
    const auto& [p, q] = contact.points;
    row.role = RowRole::friction;
    row.jacobian = {perp(contact.normal), 0.5 * (p.reach_a + q.reach_a),
                    0.5 * (p.reach_b + q.reach_b)};
    row.error = row.high = 0;
    row.belt = belt_speed(scene, contact);
    row.target = 0 - row.belt;
    row.friction = contact.surface.friction;
    solver.rows.push_back(row);
  }
  return std::span(solver.rows).subspan(first);
}

void Assembly::add_rolling(const Scene& scene, const Contact& contact) {
  if (const double lever = rolling_lever(scene, contact); lever > 0) {
    const Row& friction = solver.rows.back();
    solver.rows.push_back({.role = RowRole::rolling,
                           .jacobian = {{}, 1, 1},
                           .a = friction.a,
                           .b = friction.b,
                           .source = friction.source,
                           .place = friction.place,
                           .shift = friction.shift,
                           .friction = lever});
  }
}

}  // namespace invar2d::detail
