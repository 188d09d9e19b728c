#pragma once

#include <memory>

#include "collide/box_index.hpp"

namespace invar2d::detail::indexes {

/// A grid can tell, once built, whether it was a good choice.
class JudgedIndex : public BoxIndex {
 public:
  [[nodiscard]] virtual bool suits_its_boxes() const = 0;
};

/// Whether a sample shows that a sweep would compare few pairs, in its queries too.
bool suits_a_sweep(std::span<const Box> boxes, const Tasks& tasks);

std::unique_ptr<BoxIndex> make_brute();
std::unique_ptr<JudgedIndex> make_grid();
std::unique_ptr<BoxIndex> make_sweep();
std::unique_ptr<BoxIndex> make_tree();
std::unique_ptr<BoxIndex> make_automatic();

}  // namespace invar2d::detail::indexes
