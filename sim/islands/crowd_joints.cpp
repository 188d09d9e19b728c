// The mechanisms of a crowd. Each is one block of the iteration, which its own solver meets
// exactly.

#include <algorithm>

#include "islands/crowd.hpp"
#include "islands/small_island.hpp"
#include "joints/joint_stages.hpp"
#include "solver/row_books.hpp"

namespace invar2d::detail {
namespace {

/// Calls `visit(body, free motion, motion)` for each body of a mechanism's solver.
template <class Visit>
void for_each_link(Mechanism& mechanism, const Visit& visit) {
  if (Ragdoll* ragdoll = mechanism.ragdoll()) {
    const std::span<HingeTree::Limb> limbs = ragdoll->limbs();
    for (std::size_t k = 0; k < limbs.size(); ++k) {
      visit(ragdoll->body_of(k), limbs[k].free, limbs[k].motion);
    }
    return;
  }
  for (Link& link : mechanism.solver().links) {
    visit(link.body, link.free, link.motion);
  }
}

void solve_links(Mechanism& mechanism, Counters& counters) {
  if (Ragdoll* ragdoll = mechanism.ragdoll()) {
    ragdoll->solve(counters);
  } else {
    mechanism.solver().solve(counters);
  }
}

}  // namespace

void CrowdSolver::aim_joints(const Context& context, const Island& island) {
  only_ragdolls_ = !island.mechanisms.empty();
  for (Mechanism* mechanism : island.mechanisms) {
    only_ragdolls_ = only_ragdolls_ && mechanism->is_ragdoll();
    if (Ragdoll* ragdoll = mechanism->ragdoll()) {
      ragdoll->aim(context);
      continue;
    }
    mechanism->solver().clear();
    add_aimed_joints(context, *mechanism, mechanism->solver());
    mechanism->solver().prepare(context.tasks.simd);
  }
}

/// Each link's free motion is the lanes' own, without what its joints have given it.
void CrowdSolver::solve_joints(Context& context, const Island& island, bool displaces) {
  for (Mechanism* mechanism : island.mechanisms) {
    for_each_link(*mechanism, [&](std::uint32_t body, Motion& free, const Motion& motion) {
      if (const std::uint32_t member = bodies_.member_of(body)) {
        motions_[member] =
            (displaces ? Motion{} : bodies_.members[member].before) + bodies_.change_of(member);
        free = free + (motions_[member] - motion);
      }
    });
    solve_links(*mechanism, context.counters);
    for_each_link(*mechanism,
                  [&](std::uint32_t body, const Motion& /*free*/, const Motion& motion) {
                    if (const std::uint32_t member = bodies_.member_of(body)) {
                      bodies_.impose(member, motion - motions_[member]);
                    }
                  });
  }
}

/// They answer the contacts' final impulses.
void CrowdSolver::commit_joints(Context& context, const Island& island) {
  for (Mechanism* mechanism : island.mechanisms) {
    for_each_link(*mechanism, [&](std::uint32_t body, Motion& free, const Motion& /*motion*/) {
      const std::uint32_t member = bodies_.member_of(body);
      free = member != LaneBodies::no_member ? motions_[member] : context.bodies.motion(body);
    });
    solve_links(*mechanism, context.counters);
    if (Ragdoll* ragdoll = mechanism->ragdoll()) {
      ragdoll->commit(context);
    } else {
      commit_solve(context, mechanism->solver());
    }
    for_each_link(*mechanism,
                  [&](std::uint32_t body, const Motion& /*free*/, const Motion& motion) {
                    if (const std::uint32_t member = bodies_.member_of(body)) {
                      motions_[member] = motion;
                    }
                  });
  }
}

void CrowdSolver::stand_still(const Context& context, const Island& island) {
  for (Mechanism* mechanism : island.mechanisms) {
    if (Ragdoll* ragdoll = mechanism->ragdoll()) {
      ragdoll->stand_still(context);
      continue;
    }
    mechanism->solver().stand_still();
    for (Row& row : mechanism->solver().rows) {
      row.target /= context.dt;
    }
  }
}

/// By what the solve for positions has found.
void CrowdSolver::shift_bodies(Context& context, const Island& island) {
  fences_.find(context.scene, island.contacts);
  const auto shift = [&](std::uint32_t body, const Motion& motion) {
    const Motion push = context.dt * motion;
    const Motion allowed = allowed_share(context.bodies, body, push, no_bound) * push;
    displace(context, body, fences_.share_within(context.scene, body, allowed.velocity) * allowed,
             Account::overlap);
  };
  for (std::uint32_t member = 1; member < bodies_.members.size(); ++member) {
    if (bodies_.members[member].original == member) {
      shift(bodies_.members[member].body, bodies_.change_of(member));
    }
  }
  for (Mechanism* mechanism : island.mechanisms) {
    for_each_link(*mechanism,
                  [&](std::uint32_t body, const Motion& /*free*/, const Motion& motion) {
                    if (bodies_.member_of(body) == LaneBodies::no_member) {
                      shift(body, motion);
                    }
                  });
  }
}

}  // namespace invar2d::detail
