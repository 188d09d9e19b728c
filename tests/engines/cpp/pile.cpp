// Boxes of mixed sizes drop into a walled box, and settle.

#include <cmath>
#include <numbers>

#include "game.hpp"

namespace games {
namespace {

class Pile : public Game {
 public:
  Pile(const Setup& setup, int columns, int rows)
      : Game(setup,
             {.width = cell * columns, .height = cell * (rows + 3), .settings = {.falls = true}}) {
    for (int k = 0; k < setup.boxes; ++k) {
      const int row = k / columns;
      world.add({.material = wood,
                 .motion = {cell * (k % columns + 0.5) + random.between(-2, 2), cell * (row + 2.5)},
                 .width = random.between(30, 50),
                 .height = random.between(30, 50),
                 .angle = random.between(0, std::numbers::pi)});
    }
    world.add_walls(wood);
  }

  void update() override {
    world.run_physics();
    if (fault.is_due("kicked-box", world.step(), 300)) {
      const int id = random.pick(world.ids());
      const Motion motion = world.motion(id);
      world.set_velocity(id, motion.vx, motion.vy + std::sqrt(-2 * world.gravity() * kick_height));
      fault.expected = {{id}, world.step()};
    }
  }

 private:
  static constexpr double cell = 75;
  static constexpr Material wood = {.friction = 0.4, .restitution = 0.1};
  /// The kick would lift a free box by about its own size.
  static constexpr double kick_height = 40;
};

}  // namespace

std::unique_ptr<Game> make_pile(const Setup& setup) {
  const int columns = static_cast<int>(std::ceil(std::sqrt(0.8 * setup.boxes)));
  return std::make_unique<Pile>(setup, columns, (setup.boxes + columns - 1) / columns);
}

}  // namespace games
