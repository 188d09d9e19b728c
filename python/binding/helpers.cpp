// What needs no world: random streams, trigonometry and the clock.

#include <invar2d/clock.hpp>

#include "keyword_calls.hpp"
#include "parts.hpp"

namespace invar2d::python {

void bind_helpers(nb::module_& module) {
  using namespace nb::literals;
  module.def("sine", &sine, "angle"_a, "The same bits on every machine, unlike math.sin.");
  module.def("cosine", &cosine, "angle"_a, "The same bits on every machine, unlike math.cos.");
  module.def("arctangent", &arctangent, "y"_a, "x"_a,
             "The same bits on every machine, unlike math.atan2.");
  module.def("rotated", &rotated, "vector"_a, "angle"_a,
             "Turned by that many radians, +x toward +y.");

  nb::class_<Random>(module, "Random",
                     "A Philox stream. Streams of different purposes are independent.")
      .def(
          "__init__",
          [](Random* self, std::uint64_t seed, std::string_view purpose) {
            new (self) Random(Random::stream(seed, purpose));
          },
          "seed"_a, "purpose"_a = "")
      .def_rw("draws", &Random::draws, "How many it has made. Set it to go back.")
      .def("bits", &Random::bits, "64 random bits.")
      .def("unit", &Random::unit, "Uniform in [0, 1).")
      .def("between", &Random::between, "low"_a, "high"_a, "Uniform from low to high.")
      .def("integer", &Random::integer, "low"_a, "high"_a, "Uniform, with both ends included.")
      .def("angle", &Random::angle, "Uniform in [0, 2π).");

  bind_reading<ClockFrame>(
      module, "ClockFrame", "What a host has to do for one frame.",
      field("steps", &ClockFrame::steps),
      field("fraction", &ClockFrame::fraction, "Where to draw between the last two states."),
      field("dropped_seconds", &ClockFrame::dropped_seconds));
  nb::class_<StepClock> clock(module, "StepClock",
                              "Turns frame times into whole steps, and never drifts.");
  WithKeywords<ClockDef, StepClock*>::def(
      clock, "__init__", [](StepClock* self, const ClockDef& def) { new (self) StepClock(def); },
      "A step lasts step_numerator / step_denominator seconds.",
      std::tuple(field("step_numerator", &ClockDef::step_numerator),
                 field("step_denominator", &ClockDef::step_denominator),
                 field("ticks_per_second", &ClockDef::ticks_per_second),
                 field("longest_frame", &ClockDef::longest_frame,
                       "In seconds. What a frame takes beyond it is dropped.")));
  clock
      .def("advance_ticks", &StepClock::advance_ticks, "ticks"_a,
           "Takes the time since the last frame.")
      .def("advance_seconds", &StepClock::advance_seconds, "seconds"_a,
           "Takes the time since the last frame.");
}

}  // namespace invar2d::python
