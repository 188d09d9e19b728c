#include "laws/mass_law.hpp"

#include "laws/measures.hpp"

namespace invar2d::detail::laws {
namespace {

/// The error of a measure, beyond rounding. That of a needle is as much larger as its area is
/// smaller than its bounding circle's.
double beyond_rounding(double found, double expected, const Measures& measures) {
  const double rounding =
      1e-13 * (measures.area > 0 ? measures.radius * measures.radius / measures.area : 1);
  return std::abs(found / expected - 1) - rounding;
}

std::array<double, 4> stored_measures(const Bodies& bodies, std::uint32_t body) {
  return {bodies.mass[body], bodies.inertia[body], bodies.radius[body], bodies.thickness[body]};
}

}  // namespace

void MassWatch::check(Inquiry& inquiry, std::uint32_t body) {
  const Bodies& bodies = inquiry.subject.bodies;
  const Shape& shape = inquiry.subject.catalog->entries[body].shape;
  const Traits& traits = inquiry.subject.catalog->traits(body);
  const Measures measures =
      measures_of(shape, traits.material.density.value_or(inquiry.subject.def.density));
  const auto hold = [&](Clause clause, double found, double expected) {
    inquiry.findings.note(clause, beyond_rounding(found, expected, measures),
                          {body, nobody, found, expected});
  };
  hold(Clause::wrong_size, bodies.radius[body], measures.radius);
  hold(Clause::wrong_size, std::max(bodies.thickness[body], measures.most_thickness),
       measures.most_thickness);
  const double off_centre = length(measures.centroid);
  inquiry.findings.note(Clause::wrong_centroid,
                        beyond_rounding(measures.radius + off_centre, measures.radius, measures),
                        {body, nobody, off_centre});
  if (bodies.is_dynamic(body)) {
    hold(Clause::wrong_inertia, bodies.inertia[body],
         traits.inertia.value_or(bodies.mass[body] * measures.gyration));
  }
  passed_.resize(bodies.count);
  passed_[body] = inquiry.findings[Law::mass].value > 0 ? std::array<double, 4>{}
                                                        : stored_measures(bodies, body);
}

void MassWatch::check_in_turn(Inquiry& inquiry) {
  constexpr std::uint32_t run = 2048;  // of neighbouring slots, which stream from memory
  const Bodies& bodies = inquiry.subject.bodies;
  passed_.resize(bodies.count);
  const std::uint32_t period = inquiry.checks_all ? 1 : sampling_period;
  for (std::uint32_t first = inquiry.turn % period * run; first < bodies.count;
       first += period * run) {
    for (std::uint32_t body = first; body < std::min(first + run, bodies.count); ++body) {
      if (bodies.is_dynamic(body) && stored_measures(bodies, body) != passed_[body]) {
        check(inquiry, body);
      }
    }
  }
}

void check_declared_mass(Inquiry& inquiry, std::uint32_t body, const BodyDef& def) {
  if (def.type != BodyType::dynamic) {
    return;
  }
  const Measures measures =
      measures_of(def.shape, def.material.density.value_or(inquiry.subject.def.density));
  const double declared = def.mass.value_or(measures.mass);
  const double mass = inquiry.subject.bodies.mass[body];
  inquiry.findings.note(Clause::wrong_mass, beyond_rounding(mass, declared, measures),
                        {body, nobody, mass, declared});
}

}  // namespace invar2d::detail::laws
