#include "solver/rows.hpp"

#include <algorithm>

namespace invar2d::detail {

void RowSystem::stand_still() {
  slight_speed = 0;
  for (Link& link : links) {
    link.free = link.motion = {};
  }
  for (Row& row : rows) {
    row.impulse = row.target = row.friction = 0;
    row.bound_by(row.role == RowRole::hold ? no_bound : 0);
    if (row.role == RowRole::limit || row.role == RowRole::contact) {
      row.target = -std::max(row.error, 0.0);
      row.high = no_bound;
    }
  }
}

}  // namespace invar2d::detail
