// What a world tells of itself.

#include <invar2d/character.hpp>
#include <invar2d/queries.hpp>

#include "fields.hpp"
#include "parts.hpp"

namespace invar2d::python {
namespace {

template <class Value>
using ByName = nb::typed<nb::dict, nb::str, Value>;

template <class Value, std::size_t count>
ByName<Value> by_name(const std::array<std::string_view, count>& names,
                      const std::array<Value, count>& values) {
  ByName<Value> all;
  for (std::size_t k = 0; k < count; ++k) {
    all[nb::cast(names[k])] = nb::cast(values[k], nb::rv_policy::copy);
  }
  return all;
}

void bind_states(nb::module_& module) {
  bind_reading<BodyState>(
      module, "BodyState", "Where a body is, and how it moves.", field("type", &BodyState::type),
      field("mass", &BodyState::mass, "0 unless it is dynamic."),
      field("inertia", &BodyState::inertia, "0 unless it is dynamic."),
      field("position", &BodyState::position, "Of the centroid."),
      field("angle", &BodyState::angle), field("velocity", &BodyState::velocity),
      field("spin", &BodyState::spin), field("asleep", &BodyState::asleep));
  bind_reading<JointState>(
      module, "JointState", "Where a joint is, and what it carries.",
      field("type", &JointState::type), field("a", &JointState::a),
      field("b", &JointState::b, "None for the world."), field("anchor_a", &JointState::anchor_a),
      field("anchor_b", &JointState::anchor_b),
      field("force", &JointState::force, "On a, as a mean over the last step."),
      field("torque", &JointState::torque, "On a, as a mean over the last step."),
      field("angle", &JointState::angle, "Of a relative to b, from the start."),
      field("travel", &JointState::travel, "Of a relative to b, from the start."),
      field("length", &JointState::length));
  bind_reading<Touch>(
      module, "Touch", "A pair that touched in the last step, at its deepest point.",
      field("a", &Touch::a), field("b", &Touch::b), field("point", &Touch::point),
      field("normal", &Touch::normal, "From a to b."), field("depth", &Touch::depth),
      field("part_a", &Touch::part_a), field("part_b", &Touch::part_b),
      field("force", &Touch::force, "On b, as a mean over the step."),
      field("sensor", &Touch::sensor));
  bind_reading<CastHit>(
      module, "CastHit", "The first thing on the way.", field("body", &CastHit::body),
      field("fraction", &CastHit::fraction, "Of the way; 0 if the cast starts inside."),
      field("point", &CastHit::point), field("normal", &CastHit::normal, "Out of what was hit."));
  bind_reading<Ground>(module, "Ground", "What a character stands on.",
                       field("body", &Ground::body), field("point", &Ground::point),
                       field("normal", &Ground::normal), field("velocity", &Ground::velocity));
  bind_reading<SlideResult>(
      module, "SlideResult", "How the move of a character went.",
      field("moved", &SlideResult::moved), field("blocked_x", &SlideResult::blocked_x),
      field("blocked_y", &SlideResult::blocked_y), field("grounded", &SlideResult::grounded),
      field("ground", &SlideResult::ground, "Only with options."),
      field("crushed", &SlideResult::crushed, "Only with options."));
  bind_reading<Difference>(
      module, "Difference", "One field in which two snapshots differ.",
      field("body", &Difference::body, "Its name; empty for a field of the world."),
      field("field", &Difference::field), field("a", &Difference::a), field("b", &Difference::b));
  bind_reading<Counters>(
      module, "Counters", "Exact counts of work, summed over the steps.",
      field("body_steps", &Counters::body_steps), field("pair_checks", &Counters::pair_checks),
      field("narrow_checks", &Counters::narrow_checks), field("contacts", &Counters::contacts),
      field("impacts", &Counters::impacts), field("body_substeps", &Counters::body_substeps),
      field("solver_rows", &Counters::solver_rows));
  bind_reading<StageSeconds>(
      module, "StageSeconds", "Where the time of all steps went.",
      field("integrate", &StageSeconds::integrate),
      field("broad_phase", &StageSeconds::broad_phase),
      field("narrow_phase", &StageSeconds::narrow_phase), field("impacts", &StageSeconds::impacts),
      field("solver", &StageSeconds::solver), field("ledger", &StageSeconds::ledger));
}

void bind_books(nb::module_& module) {
  bind_reading<Amounts>(
      module, "Amounts", "The four conserved quantities. Angular momentum is about the origin.",
      field("mass", &Amounts::mass), field("momentum", &Amounts::momentum),
      field("angular_momentum", &Amounts::angular_momentum), field("energy", &Amounts::energy));
  bind_reading<Totals>(module, "Totals", "Sums over the dynamic bodies.",
                       field("mass", &Totals::mass), field("momentum", &Totals::momentum),
                       field("angular_momentum", &Totals::angular_momentum),
                       field("energy", &Totals::energy), field("kinetic", &Totals::kinetic),
                       field("potential", &Totals::potential));
  bind_reading<RelativeErrors>(
      module, "RelativeErrors", "|after − before − booked|, over all that went into it.",
      field("mass", &RelativeErrors::mass), field("momentum", &RelativeErrors::momentum),
      field("angular_momentum", &RelativeErrors::angular_momentum),
      field("energy", &RelativeErrors::energy));
  bind_reading<Magnitudes>(module, "Magnitudes", "Sums of magnitudes: the scale of the rounding.",
                           field("mass", &Magnitudes::mass),
                           field("momentum", &Magnitudes::momentum),
                           field("angular_momentum", &Magnitudes::angular_momentum),
                           field("energy", &Magnitudes::energy));
  bind_reading<SplitErrors>(
      module, "SplitErrors", "The worst errors of some splits.", field("mass", &SplitErrors::mass),
      field("momentum", &SplitErrors::momentum),
      field("angular_momentum", &SplitErrors::angular_momentum),
      field("energy", &SplitErrors::energy), field("spin_momentum", &SplitErrors::spin_momentum),
      field("count", &SplitErrors::count));
  bind_reading<Ledger>(
      module, "Ledger", "The books of a whole run.", field("start", &Ledger::start),
      field("end", &Ledger::end), field("residual", &Ledger::residual, "Of the worst step."),
      field("drift", &Ledger::drift, "Of the whole run."),
      field("change", &Ledger::change, "Of the whole run, with no booking taken off."),
      field("split", &Ledger::split),
      field("numerical", &Ledger::numerical, "The share of numerical energy in all that moved."),
      field("finite", &Ledger::finite))
      .def_prop_ro(
          "accounts", [](const Ledger& self) { return by_name(account_names, self.accounts); },
          "What each cause has been booked.")
      .def_prop_ro(
          "laws", [](const Ledger& self) { return by_name(law_names, self.laws.values); },
          "The worst of each, to hold against law_limits().");
  bind_reading<StepAudit>(module, "StepAudit", "The errors of one step alone.",
                          field("residual", &StepAudit::residual),
                          field("split", &StepAudit::split), field("finite", &StepAudit::finite),
                          field("turnover", &StepAudit::turnover))
      .def_prop_ro("laws",
                   [](const StepAudit& self) { return by_name(law_names, self.laws.values); });
  bind_reading<LawFinding>(module, "LawFinding", "The worst that a law found in one step.",
                           field("value", &LawFinding::value), field("bodies", &LawFinding::bodies),
                           field("joint", &LawFinding::joint),
                           field("cause", &LawFinding::cause, "In plain words, with a remedy."));
  bind_reading<BodyBooks>(module, "BodyBooks", "One body's books for the last step.",
                          field("received", &BodyBooks::received),
                          field("unexplained", &BodyBooks::unexplained));
  bind_reading<Transfer>(module, "Transfer", "A dynamic body that came or went in the last step.",
                         field("kind", &Transfer::kind), field("body", &Transfer::body),
                         field("name", &Transfer::name), field("state", &Transfer::state),
                         field("received", &Transfer::received),
                         field("booked", &Transfer::booked));
  module.def(
      "law_limits", [] { return by_name(law_names, law_limits.values); },
      "The greatest value of each law that passes.");
}

}  // namespace

void bind_readings(nb::module_& module) {
  bind_states(module);
  bind_books(module);
  bind_reading<ContactEvent>(
      module, "ContactEvent", "A contact_end has only its bodies and parts.",
      field("type", &ContactEvent::type), field("a", &ContactEvent::a),
      field("b", &ContactEvent::b), field("point", &ContactEvent::point),
      field("normal", &ContactEvent::normal, "From a to b."), field("depth", &ContactEvent::depth),
      field("impulse", &ContactEvent::impulse, "Of an impact, along the normal."),
      field("speed", &ContactEvent::speed, "Of an impact, along the normal."),
      field("part_a", &ContactEvent::part_a), field("part_b", &ContactEvent::part_b));
  bind_reading<BodyEvent>(module, "BodyEvent", "Keeps what the world forgets with the body.",
                          field("type", &BodyEvent::type), field("body", &BodyEvent::body),
                          field("name", &BodyEvent::name), field("group", &BodyEvent::group),
                          field("fragments", &BodyEvent::fragments, "Of a split."),
                          field("errors", &BodyEvent::errors, "Of a split."),
                          field("unbooked", &BodyEvent::unbooked, "Of a split."),
                          field("shape", &BodyEvent::shape),
                          field("user_data", &BodyEvent::user_data));
  bind_reading<JointBreak>(
      module, "JointBreak", "A joint that could not have carried a step's load.",
      field("joint", &JointBreak::joint), field("a", &JointBreak::a), field("b", &JointBreak::b),
      field("point", &JointBreak::point), field("force", &JointBreak::force),
      field("torque", &JointBreak::torque), field("user_data", &JointBreak::user_data));
  bind_reading<Events>(module, "Events", "What happened in one step, each list in order.",
                       field("contacts", &Events::contacts), field("bodies", &Events::bodies),
                       field("joint_breaks", &Events::joint_breaks));
}

}  // namespace invar2d::python
