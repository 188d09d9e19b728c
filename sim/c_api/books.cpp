// The functions of the C API that read the books and the laws.

#include <functional>

#include "c_api/boundary.hpp"

using namespace invar2d;
using namespace invar2d::c_api;

namespace {

invar2d_amounts amounts_to_c(const Amounts& amounts) {
  return {amounts.mass, vector_to_c(amounts.momentum), amounts.angular_momentum, amounts.energy};
}

invar2d_errors errors_to_c(const RelativeErrors& errors) {
  return {errors.mass, errors.momentum, errors.angular_momentum, errors.energy};
}

template <class Enum, class Names>
Enum named(const Names& names, const char* name, const std::string& kind) {
  const std::string wanted = &required(name, "name");
  const auto found = std::find(names.begin(), names.end(), wanted);
  if (found == names.end()) {
    throw Error("there is no " + kind + " \"" + wanted + "\"");
  }
  return static_cast<Enum>(found - names.begin());
}

Law law_named(const char* name) { return named<Law>(law_names, name, "law"); }

}  // namespace

invar2d_status invar2d_read_ledger(const invar2d_world* world, invar2d_ledger* ledger) {
  return guarded([&] {
    const Ledger books = world_of(world).ledger();
    required(ledger, "ledger") = {.start = amounts_to_c(books.start),
                                  .end = amounts_to_c(books.end),
                                  .residual = errors_to_c(books.residual),
                                  .drift = errors_to_c(books.drift),
                                  .change = errors_to_c(books.change),
                                  .split = errors_to_c(books.split),
                                  .numerical = books.numerical,
                                  .finite = books.finite ? 1 : 0};
  });
}

invar2d_status invar2d_read_account(const invar2d_world* world, const char* name,
                                    invar2d_amounts* amounts) {
  return guarded([&] {
    const auto account = named<Account>(account_names, name, "account");
    required(amounts, "amounts") = amounts_to_c(world_of(world).ledger()[account]);
  });
}

invar2d_status invar2d_read_audit(const invar2d_world* world, invar2d_audit* audit) {
  return guarded([&] {
    const World& own = world_of(world);
    required(audit, "audit") = {own.steps(), errors_to_c(own.audit().residual),
                                errors_to_c(own.audit().split), own.deepest_overlap(),
                                own.audit().finite ? 1 : 0};
  });
}

const char* invar2d_law_name(size_t index) {
  return index < law_names.size() ? law_names[index].data() : nullptr;
}

invar2d_status invar2d_read_law(const invar2d_world* world, const char* name, invar2d_law* law) {
  return guarded([&] {
    const Law which = law_named(name);
    const LawFinding finding = world_of(world).law_finding(which);
    required(law, "law") = {finding.value, world_of(world).ledger().laws[which], law_limits[which],
                            finding.joint ? joint_to_c(*finding.joint) : 0};
  });
}

invar2d_status invar2d_read_law_bodies(const invar2d_world* world, const char* name,
                                       invar2d_body* bodies, size_t capacity, size_t* count) {
  return guarded([&] {
    hand_over(world_of(world).law_finding(law_named(name)).bodies, bodies, capacity, count,
              body_to_c);
  });
}

invar2d_status invar2d_read_law_cause(const invar2d_world* world, const char* name, char* cause,
                                      size_t capacity, size_t* count) {
  return guarded([&] {
    const std::string text = world_of(world).law_finding(law_named(name)).cause;
    hand_over(std::vector(text.c_str(), text.c_str() + text.size() + 1), cause, capacity, count,
              std::identity());
  });
}

invar2d_status invar2d_read_counters(const invar2d_world* world, invar2d_counters* counters) {
  return guarded([&] {
    const Counters& own = world_of(world).counters();
    required(counters, "counters") = {own.body_steps, own.pair_checks, own.narrow_checks,
                                      own.contacts,   own.impacts,     own.body_substeps,
                                      own.solver_rows};
  });
}
