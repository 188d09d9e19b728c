#pragma once

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// Most impacts of a large world are lossless, in the middle of the step, between bodies that do
/// nothing else in it. Such a body needs no track: its copy becomes the start from which free
/// flight would lead to the same end. False, with nothing changed, unless the impact is of that
/// kind and does no work.
bool fold_into_flight(Inquiry& inquiry, const Exchange& exchange);

[[gnu::always_inline]] inline void prefetch_for_folding(const Inquiry& inquiry,
                                                        std::uint32_t body) {
  const Witnessed& copy = inquiry.witnessed;
  for (const auto* column : {&copy.x, &copy.y, &copy.velocity_x, &copy.velocity_y}) {
    __builtin_prefetch(column->data() + body);
  }
  __builtin_prefetch(inquiry.subject.bodies.thickness.data() + body);
  inquiry.replay.prefetch(body);
}

}  // namespace invar2d::detail::laws
