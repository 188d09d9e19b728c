#pragma once

#include <span>

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// All the impulses that act with a contact's.
struct Company {
  Occasion occasion = Occasion::solve;
  std::size_t impulses = 0;
  bool jointed = false;
  double unrest =
      0;  ///< the greatest change of velocity among them, if they were found by iteration
};

Company company_of(const Inquiry& inquiry, Occasion occasion, std::span<const Impulse> impulses);

/// Holds a contact's impulse to the two shapes and their material.
void check_contact(Inquiry& inquiry, const Company& company, const Impulse& impulse);

}  // namespace invar2d::detail::laws
