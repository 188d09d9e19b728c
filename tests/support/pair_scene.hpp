#pragma once

#include "continuous/time_of_impact.hpp"
#include "math/trigonometry.hpp"
#include "support/worlds.hpp"
#include "world/engine.hpp"

namespace invar2d::test {

/// Shows the bodies of a world, as they are, to the narrow phase and to the search for impacts.
class PairScene {
 public:
  explicit PairScene(const World& world)
      : engine_(detail::WorldAccess::engine(world)),
        scene{engine_.setup,       engine_.state.bodies,    *engine_.state.catalog, census_,
              engine_.joint_graph, engine_.state.entangled, engine_.neighbours} {
    // The broad phase has no lists outside a step, so fixed bodies hide none of each other's edges.
    census_.fixed_bodies = 0;
  }

  [[nodiscard]] detail::Sweep sweep(BodyId body) const {
    const detail::Bodies& bodies = scene.bodies;
    return {body.index, bodies.position(body.index), bodies.angle[body.index],
            bodies.motion(body.index)};
  }

  [[nodiscard]] std::vector<detail::Contact> contacts(BodyId a, BodyId b, double margin_share,
                                                      double time = 0, detail::V2 shift = {}) {
    const auto frame = [&](const detail::Sweep& path) {
      return detail::Frame{path.position + time * path.motion.velocity,
                           detail::rotation_of(path.angle + time * path.motion.spin)};
    };
    std::vector<detail::Contact> found;
    search.narrow().collide(scene, {a.index, b.index, frame(sweep(a)), frame(sweep(b)), shift},
                            margin_share, found);
    return found;
  }

  std::optional<detail::TimeOfImpact> first_impact(BodyId a, BodyId b, double duration) {
    // 4% of the thickness in a step
    const double least_speed = 0.04 * 60 * pair_thickness(scene.bodies, a.index, b.index);
    return search.first_impact(scene, sweep(a), sweep(b), duration, least_speed);
  }

 private:
  const detail::Engine& engine_;
  detail::Census census_;

 public:
  detail::Scene scene;
  detail::ImpactSearch search;
};

}  // namespace invar2d::test
