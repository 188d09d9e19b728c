#include "joints/mechanisms.hpp"

#include <algorithm>

namespace invar2d::detail {
namespace {

/// Which joints hold which dynamic body, as sorted keys of (body, joint).
std::vector<std::uint64_t> list_holds(const Context& context) {
  std::vector<std::uint64_t> holds;
  for (std::uint32_t slot = 0; slot < context.joints.size(); ++slot) {
    const Joint& joint = context.joints[slot];
    for (const std::uint32_t body : {joint.a, joint.b}) {
      if (joint.is_rigid() && context.bodies.is_dynamic(body)) {
        holds.push_back(pair_key(body, slot));
      }
    }
  }
  std::sort(holds.begin(), holds.end());
  return holds;
}

/// The joints connected to `first`, breadth first. Each is given `mark` in `marks`.
std::vector<std::uint32_t> reach_from(const Context& context,
                                      const std::vector<std::uint64_t>& holds, std::uint32_t first,
                                      std::vector<std::uint8_t>& marks, std::uint8_t mark) {
  std::vector<std::uint32_t> order{first};
  marks[first] = mark;
  for (std::size_t next = 0; next < order.size(); ++next) {
    const Joint& joint = context.joints[order[next]];
    for (const std::uint32_t body : {joint.a, joint.b}) {
      for (auto hold = std::lower_bound(holds.begin(), holds.end(), pair_key(body, 0));
           hold != holds.end() && first_of(*hold) == body; ++hold) {
        if (marks[second_of(*hold)] != mark) {
          marks[second_of(*hold)] = mark;
          order.push_back(second_of(*hold));
        }
      }
    }
  }
  return order;
}

}  // namespace

void Mechanisms::rebuild(const Context& context) {
  all.clear();
  const std::vector<std::uint64_t> holds = list_holds(context);
  if (holds.empty()) {
    return;
  }
  index_.assign(context.bodies.count, Mechanism::no_link);
  std::vector<std::uint32_t> link_index = index_;
  std::vector<std::uint8_t> marks(context.joints.size(), 0);
  for (const std::uint64_t hold : holds) {
    if (marks[second_of(hold)] != 0) {
      continue;
    }
    // Reverse Cuthill–McKee: from a far end and backwards, which keeps the matrix narrow.
    const std::uint32_t far_end = reach_from(context, holds, second_of(hold), marks, 1).back();
    std::vector<std::uint32_t> order = reach_from(context, holds, far_end, marks, 2);
    std::reverse(order.begin(), order.end());
    for (const Link& link : all.emplace_back(context, order, link_index).links) {
      if (context.bodies.is_dynamic(link.body)) {
        index_[link.body] = static_cast<std::uint32_t>(all.size() - 1);
      }
    }
  }
}

}  // namespace invar2d::detail
