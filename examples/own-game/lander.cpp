#include <invar2d/cli.hpp>
#include <invar2d/rules.hpp>

/// Land softly before the fuel runs out. A hard landing breaks the craft.
class Lander : public invar2d::Rules {
 public:
  explicit Lander(invar2d::Setup& setup)
      : burn_(setup.action("burn")),
        name_(setup.body_name("craft", "craft", invar2d::BodyType::dynamic)),
        force_(setup.number("force", 16, {.low = 0})),
        safe_speed_(setup.number("safe_speed", 2, {.low = 0})),
        fuel_(setup.integer("fuel", 300, {.low = 0})) {}

  void state(invar2d::Fields& fields) override {
    fields.field("fuel", fuel_);
    fields.field("crashed", crashed_);
    fields.field("craft", craft_);
  }

  void start(invar2d::World& world) override { craft_ = world.find(name_).value(); }

  bool before_step(invar2d::World& world, const invar2d::Input& input) override {
    if (input.held(burn_) && fuel_ > 0 && world.exists(craft_)) {
      world.apply_force(craft_, {0, force_});
      --fuel_;
    }
    return true;
  }

  void after_step(invar2d::World& world, const invar2d::Input& /*input*/) override {
    for (const invar2d::ContactEvent& event : world.pending_events().contacts) {
      if ((event.a == craft_ || event.b == craft_) && event.speed > safe_speed_) {
        crashed_ = true;
      }
    }
    if (crashed_ && world.exists(craft_)) {
      world.split(craft_);
    }
  }

 private:
  invar2d::Action burn_;
  std::string name_;
  double force_;
  double safe_speed_;

  int fuel_;
  bool crashed_ = false;
  invar2d::BodyId craft_;
};

int main(int argc, char** argv) {
  return invar2d::run_cli(argc, argv, {invar2d::game_type<Lander>("lander")});
}
