#include "laws/explain.hpp"

#include <algorithm>
#include <charconv>

namespace invar2d::detail::laws {
namespace {

struct Wording {
  Clause clause;
  std::string_view cause;
  std::string_view remedy;  ///< empty if no world should come to this
};

constexpr std::string_view smaller_dt = "the step is too long for this motion: try a smaller dt";
constexpr std::string_view lighter_load =
    "the solver cannot hold this load: bring the masses closer together, or try a smaller dt";
constexpr std::string_view joint_overloaded =
    "the joints cannot follow this load: make light links heavier, or try a smaller dt";
constexpr std::string_view let_it_stall =
    "drive the kinematic body with a motor or a force, so that it can stall";
constexpr std::string_view off_the_books =
    "unless a `tamper` did this, it is a fault of invar2d: please report it with the scenario";

constexpr auto wordings = std::to_array<Wording>({
    {Clause::energy_gained,
     "the island of {a} has gained an energy of {found} that nothing gave it, with {expected} at "
     "stake",
     smaller_dt},
    {Clause::energy_lost,
     "the island of {a} has lost an energy of {found} to no physical cause, with {expected} at "
     "stake",
     smaller_dt},
    {Clause::energy_overflowed, "the energy of the island of {a} has grown past any number",
     smaller_dt},
    {Clause::shot_out,
     "{b} shoots {a} out of a jam at a speed of {found}, and nothing there was faster than "
     "{expected}",
     let_it_stall},
    {Clause::sunk_in, "{a} stays {found} deep in {b}, at a thickness of {expected}", lighter_load},
    {Clause::rests_deep, "{a} rests {found} deep in {b}, at a thickness of {expected}",
     lighter_load},
    {Clause::met_late,
     "{a} had flown {found} into {b} before they met, at a thickness of {expected}"},
    {Clause::no_contact, "{a} lies {found} deep in {b}, and they have no contact"},
    {Clause::stays_entangled,
     "the fragments {a} and {b} have parted, and still pass through each other"},
    {Clause::slips_out, "{a} slips out of a jam by {found} in a step, with no force that way",
     let_it_stall},
    {Clause::passed_through, "{a} passed through {b}", smaller_dt},
    {Clause::buried, "{a} went wholly into {b}", smaller_dt},
    {Clause::passed_one_way, "{a} came at {b} from the side that stops, and they had no contact"},
    {Clause::pulls, "the contact of {a} and {b} pulls, with an impulse of {found}"},
    {Clause::outside_cone,
     "the friction of {a} on {b} is {found} times their push, and their material allows "
     "{expected}"},
    {Clause::wrong_friction,
     "{a} slips on {b}, against a friction of {found} times their push, which should be "
     "{expected}"},
    {Clause::wrong_bounce,
     "{a} bounced off {b} with a restitution of {found}, and their material has {expected}"},
    {Clause::throws_apart, "{a} rests on {b}, and is thrown off at a speed of {found}"},
    {Clause::off_the_shapes, "the contact of {a} and {b} has a point {found} off their surfaces"},
    {Clause::wrong_normal,
     "the contact of {a} and {b} has a normal {found} radians off their surfaces'"},
    {Clause::across_a_gap, "{a} pushes {b} across a gap of {found}"},
    {Clause::pushed_too_far,
     "{a} and {b} were moved {found} apart, to mend an overlap of {expected}"},
    {Clause::wrong_lever, "the impulse between {a} and {b} misses their contact by {found}"},
    {Clause::not_solid, "{a} pushes {b}, which it should pass through"},
    {Clause::wrong_side, "{a} pushes {b}, which came from its open side, or was already in it"},
    {Clause::wrong_rolling,
     "{a} rolls on {b} against a torque of {found} times their push, and their material gives "
     "{expected}"},
    {Clause::joint_open, "the joint of {a} and {b} is open by {found}", joint_overloaded},
    {Clause::joint_turned, "the joint of {a} and {b} has turned by {found} radians",
     joint_overloaded},
    {Clause::past_limit, "the joint of {a} and {b} is at {found}, past its limit of {expected}",
     joint_overloaded},
    {Clause::locked_askew,
     "the joint of {a} and {b} is at an angle of {found}, which it does not allow",
     "neither can turn: free the rotation of one, or let the joint allow that angle"},
    {Clause::limit_bounces, "the joint of {a} and {b} leaves its limit at a speed of {found}"},
    {Clause::motor_too_strong,
     "the motor of {a} and {b} gives {found}, and has a strength of {expected}"},
    {Clause::motor_idle,
     "the motor of {a} and {b} runs at {found}, not {expected}, and has strength to spare"},
    {Clause::holds_freedom, "the joint of {a} and {b} resists a motion that it should allow"},
    {Clause::joint_misread, "the joint of {a} and {b} is not the one that was declared"},
    {Clause::drive_missing,
     "the joint of {a} and {b} has a motor, a spring, a damper or a target that did not act"},
    {Clause::wrong_pull,
     "the target of {a} pulls with {found}, and its spring, damper and max_force give {expected}"},
    {Clause::unbroken,
     "the joint of {a} and {b} carries {found}, and should have broken at {expected}"},
    {Clause::broke_early,
     "the joint of {a} and {b} broke under {found}, and should hold {expected}"},
    {Clause::wrong_position, "{a} is {found} from where its velocity takes it", off_the_books},
    {Clause::wrong_angle, "{a} is turned {found} radians from where its spin takes it",
     off_the_books},
    {Clause::wrong_velocity, "the velocity of {a} is {found} off what its forces and impulses give",
     off_the_books},
    {Clause::wrong_spin, "the spin of {a} is {found} off what its torques and impulses give",
     off_the_books},
    {Clause::motion_not_given, "the velocity or spin of {a} is {found} off what was asked for"},
    {Clause::pose_not_given, "the place or angle of {a} is {found} off what was asked for"},
    {Clause::force_not_given, "the force or torque on {a} is {found} off what was asked for"},
    {Clause::kind_not_given,
     "the type, the sensor or the fixed rotation of {a} is not what was asked for"},
    {Clause::wrong_spring,
     "the spring of {a} and {b} has a force of {found}, and Hooke's law gives {expected}"},
    {Clause::wrong_damper,
     "the damper of {a} and {b} has a force of {found}, and its speed gives {expected}"},
    {Clause::wrong_attraction,
     "{a} is attracted with a force of {found}, and the potential gives {expected}"},
    {Clause::long_correction, "{a} was moved by {found} at once, to mend an overlap or a joint",
     smaller_dt},
    {Clause::restless_sleeper,
     "{a} sleeps, though it or what it touches moves at a speed of {found}"},
    {Clause::unsupported_sleeper, "{a} sleeps, though a force of {found} on it is not balanced"},
    {Clause::wrong_mass, "{a} has a mass of {found}, and was declared with {expected}"},
    {Clause::wrong_centroid, "{a} turns about a point {found} from its centroid"},
    {Clause::wrong_inertia,
     "{a} has an inertia of {found}, and its mass and outline give {expected}", off_the_books},
    {Clause::wrong_cut, "{a} reaches {found} across the line that cut it"},
    {Clause::wrong_part, "{a} lies {found} from where it was as a part"},
    {Clause::wrong_size,
     "{a} has a radius or a thickness of {found}, and its outline gives {expected}"},
});

constexpr bool is_in_order() {
  std::size_t index = 0;
  for (const Wording& wording : wordings) {
    if (static_cast<std::size_t>(wording.clause) != index++) {
      return false;
    }
  }
  return wordings.back().clause == Clause::wrong_size;
}
static_assert(is_in_order(), "each clause has its words, in the order of the clauses");

std::string three_digits(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number,
                                     std::chars_format::general, 3)
                           .ptr};
}

bool is_given(BodyId body) { return body.generation != 0; }

std::string filled_in(std::string_view pattern, const Finding& finding,
                      const std::function<std::string(BodyId)>& name_of) {
  const auto name = [&](BodyId body) {
    return body == walls_id && finding.joint.generation != 0 ? "the world" : name_of(body);
  };
  std::string text;
  for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
    const std::size_t close = pattern.find('}');
    const std::string_view field = pattern.substr(open + 1, close - open - 1);
    text += pattern.substr(0, open);
    text += field == "a"   ? name(finding.a)
            : field == "b" ? name(finding.b)
                           : three_digits(field == "found" ? finding.found : finding.expected);
    pattern.remove_prefix(close + 1);
  }
  return text.append(pattern);
}

}  // namespace

LawFinding explain(const Finding& finding, const std::function<std::string(BodyId)>& name_of) {
  LawFinding told{finding.value};
  if (finding.value == 0) {
    return told;
  }
  if (finding.joint.generation != 0) {
    told.joint = finding.joint;
  }
  for (const BodyId body : {finding.crushed, finding.a, finding.b, finding.presser, finding.anvil,
                            finding.bumper, finding.conveyor}) {
    if (is_given(body) && !(told.joint && body == walls_id) &&
        std::ranges::count(told.bodies, body) == 0) {
      told.bodies.push_back(body);
    }
  }
  const Wording& wording = wordings[static_cast<std::size_t>(finding.clause)];
  told.cause = filled_in(wording.cause, finding, name_of);
  if (is_given(finding.presser)) {
    const std::string presser = name_of(finding.presser);
    const std::string what = is_given(finding.anvil)
                                 ? name_of(finding.crushed) + " is crushed between " + presser +
                                       " and " + name_of(finding.anvil)
                                 : presser + " is kinematic, and stops for no joint";
    told.cause +=
        ": " + what + "; drive " + presser + " with a motor or a force, so that it can stall";
    told.cause += is_given(finding.anvil) && !finding.is_crushable
                      ? ", or make " + name_of(finding.crushed) + " crushable"
                      : "";
  } else if (is_given(finding.bumper)) {
    told.cause += ": the bumper " + name_of(finding.bumper) +
                  " has sped it up without end; lower its restitution, or give the body damping";
  } else if (is_given(finding.conveyor)) {
    told.cause +=
        ": the conveyor " + name_of(finding.conveyor) +
        " drives it into a wedge, where no force is enough; widen the wedge, or lower the friction";
  } else if (finding.attracted) {
    told.cause +=
        "; bodies pass too close for this step: give the attraction a softening, or try a smaller "
        "dt";
  } else {
    told.cause += "; ";
    told.cause += wording.remedy.empty()
                      ? "this is a fault of invar2d: please report it with the scenario"
                      : wording.remedy;
  }
  return told;
}

}  // namespace invar2d::detail::laws
