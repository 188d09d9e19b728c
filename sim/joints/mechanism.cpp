#include "joints/mechanism.hpp"

#include <algorithm>

namespace invar2d::detail {

Link link_of(const Bodies& bodies, std::uint32_t body) {
  return {body,
          {bodies.position(body), bodies.angle[body], rotation_of(bodies.angle[body])},
          bodies.motion(body),
          bodies.motion(body),
          bodies.inverse_mass(body),
          bodies.inverse_inertia(body)};
}

Mechanism::Mechanism(const Context& context, std::span<const std::uint32_t> joints,
                     std::vector<std::uint32_t>& link_index) {
  std::vector<std::size_t> first_row;
  const auto enlist = [&](std::uint32_t body) {
    if (link_index[body] == no_link) {
      link_index[body] = static_cast<std::uint32_t>(links.size());
      links.push_back({body});
      first_row.push_back(rows.size());
    }
    return link_index[body];
  };
  for (const std::uint32_t slot : joints) {
    const Joint& joint = context.joints[slot];
    const std::uint32_t a = enlist(joint.a);
    const std::uint32_t b = enlist(joint.b);
    // Rows are coupled through the dynamic bodies that they share.
    std::size_t first = rows.size();
    for (const std::uint32_t end : {a, b}) {
      first = context.bodies.is_dynamic(links[end].body) ? std::min(first, first_row[end]) : first;
    }
    for (std::size_t count = rows_of(joint, {}, {}).count; count > 0; --count) {
      rows.push_back({{}, slot, a, b});
      matrix_.add_row(first);
    }
  }
  change_.resize(rows.size());
  for (const Link& each : links) {
    link_index[each.body] = no_link;
  }
}

Link& Mechanism::link(std::uint32_t body) {
  return *std::find_if(links.begin(), links.end(),
                       [&](const Link& each) { return each.body == body; });
}

void Mechanism::load(const Context& context) {
  for (Link& each : links) {
    each = link_of(context.bodies, each.body);
  }
  for (auto row = rows.begin(); row != rows.end();) {
    const JointRows made =
        rows_of(context.joints[row->joint], links[row->a].pose, links[row->b].pose);
    for (std::size_t k = 0; k < made.count; ++k, ++row) {
      static_cast<JointRow&>(*row) = made.rows[k];
      row->free = row->role == RowRole::hold;
      row->target = rate(*row);
      row->low = row->free ? -unbounded : 0;
      row->high = row->free ? unbounded : 0;
      row->impulse = 0;
    }
  }
  factored_ = false;
}

void Mechanism::stand_still() {
  for (Link& each : links) {
    each.motion = {};
  }
  for (Row& row : rows) {
    row.target = row.role == RowRole::limit ? -std::max(row.error, 0.0) : 0;
    row.high = row.role == RowRole::motor ? 0 : unbounded;
  }
}

void Mechanism::set_bound(Row& row, double size) {
  row.low = -size;
  row.high = size;
  row.free = size > 0;
  factored_ = false;
}

void Mechanism::rewind() {
  for (Link& each : links) {
    each.motion = each.before;
  }
  for (Row& row : rows) {
    row.impulse = 0;
  }
}

/// How much a unit impulse of one row changes the rate of the other.
double Mechanism::coupling(const Row& first, const Row& second) const {
  const double along = dot(first.axle.direction, second.axle.direction);
  const auto through = [&](std::uint32_t end, double lever, std::uint32_t other_end,
                           double other_lever) {
    return end != other_end
               ? 0
               : links[end].inverse_mass * along + links[end].inverse_inertia * lever * other_lever;
  };
  return through(first.a, first.axle.lever_a, second.a, second.axle.lever_a) +
         through(first.b, first.axle.lever_b, second.b, second.axle.lever_b) -
         through(first.a, first.axle.lever_a, second.b, second.axle.lever_b) -
         through(first.b, first.axle.lever_b, second.a, second.axle.lever_a);
}

void Mechanism::factor() {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = matrix_.first_column(row); column <= row; ++column) {
      matrix_.at(row, column) =
          rows[row].free && rows[column].free ? coupling(rows[row], rows[column]) : 0;
    }
    // A motor or a limit that fights other rows must run into its bound, and not count as
    // redundant. This trace of softness keeps its pivot alive.
    if (rows[row].role != RowRole::hold) {
      matrix_.at(row, row) *= 1 + 1e-10;
    }
  }
  matrix_.factor();
  factored_ = true;
}

void Mechanism::push(const Row& row, double amount) {
  Link& a = links[row.a];
  Link& b = links[row.b];
  a.motion = pushed(a.motion, -amount * row.axle.direction, -amount * row.axle.lever_a,
                    a.inverse_mass, a.inverse_inertia);
  b.motion = pushed(b.motion, amount * row.axle.direction, amount * row.axle.lever_b,
                    b.inverse_mass, b.inverse_inertia);
}

/// Goes toward the solution of the free rows as far as their bounds allow. True if it got there.
bool Mechanism::advance() {
  if (!factored_) {
    factor();
  }
  for (std::size_t k = 0; k < rows.size(); ++k) {
    change_[k] = rows[k].free ? rows[k].target - rate(rows[k]) : 0;
  }
  matrix_.solve(change_);
  const auto share_allowed = [&](std::size_t k) {
    const double wanted = rows[k].impulse + change_[k];
    const double allowed = std::clamp(wanted, rows[k].low, rows[k].high);
    return allowed < wanted || allowed > wanted ? (allowed - rows[k].impulse) / change_[k] : 2;
  };
  double share = 1;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    share = std::min(share, share_allowed(k));
  }
  for (std::size_t k = 0; k < rows.size(); ++k) {
    Row& row = rows[k];
    double impulse = row.impulse + share * change_[k];
    if (share_allowed(k) <= share) {
      impulse = change_[k] > 0 ? row.high : row.low;
      row.free = false;
      factored_ = false;
    }
    impulse = std::clamp(impulse, row.low, row.high);
    push(row, impulse - row.impulse);
    row.impulse = impulse;
  }
  return factored_;
}

/// Frees the rows that want to leave their bound. True if there were any.
bool Mechanism::release() {
  for (Row& row : rows) {
    if (!row.free && ((row.impulse < row.high && rate(row) < row.target) ||
                      (row.impulse > row.low && rate(row) > row.target))) {
      row.free = true;
      factored_ = false;
    }
  }
  return !factored_;
}

/// An active-set method. When its rounds run out, motors and limits keep what they have, so that
/// the holding rows are always met.
void Mechanism::solve() {
  constexpr int most_rounds = 32;
  for (Link& each : links) {
    each.start = each.motion;
  }
  for (Row& row : rows) {
    row.start = row.impulse;
  }
  int round = 0;
  while (round < most_rounds && !(advance() && !release())) {
    ++round;
  }
  if (round == most_rounds) {
    for (Row& row : rows) {
      row.free = row.role == RowRole::hold;
    }
    factored_ = false;
    advance();
  }
  // A later round may take back huge trial impulses, but not their rounding.
  if (round > 0) {
    for (Link& each : links) {
      each.motion = each.start;
    }
    for (const Row& row : rows) {
      push(row, row.impulse - row.start);
    }
  }
}

double Mechanism::work(const Context& context, const Row& row, double gravity_time) const {
  const auto average = [&](const Link& each) {
    return true_motion(context, each.body, mean(each.before, each.motion), gravity_time);
  };
  return row.impulse * row.axle.rate(average(links[row.a]), average(links[row.b]));
}

void Mechanism::store(Context& context) const {
  for (const Row& row : rows) {
    if (row.impulse != 0) {
      const Link& a = links[row.a];
      const Link& b = links[row.b];
      Exchange exchange{a.body, b.body, context.joints[row.joint].shift};
      exchange.add(row.axle, row.impulse);
      book_exchange(context, exchange, {a.before, a.motion}, {b.before, b.motion});
    }
  }
  for (const Link& each : links) {
    if (context.bodies.is_dynamic(each.body)) {
      context.bodies.set_motion(each.body, each.motion);
    }
  }
}

}  // namespace invar2d::detail
