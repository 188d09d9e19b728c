#pragma once

#include <span>

#include "solver/rows.hpp"

namespace invar2d::detail {

/// The work J·ū of solved rows, with ū the mean of the true rates before and after.
struct RowWork {
  double holds = 0;
  double stops = 0;  ///< of contacts along their normals, of limits, and of joints that give
  double friction = 0;
  bool jammed = false;  ///< then all of it has been booked, and none is left to the caller
};

/// Gives the bodies their links' motions, and books the rows, for velocities that are `lag` behind
/// the forces. The work that it returns is left to the caller, who knows its cause. Adds the
/// impulses to the joints and to `contacts`.
RowWork commit_rows(Context& context, RowSystem& system, double lag,
                    std::span<Contact> contacts = {});

/// Books the work of contacts. Neither kind of force can give energy. Work above zero first offsets
/// the other's loss, as a solve shifts work between them; any that is left is the solver's error.
void book_contact_work(Context& context, double stops, double friction,
                       Account account = Account::restitution);

/// Moves a body by a position correction, and books that.
void displace(Context& context, std::uint32_t body, const Motion& by, Account account);

}  // namespace invar2d::detail
