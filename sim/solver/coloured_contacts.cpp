#include "solver/coloured_contacts.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace invar2d::detail {
namespace {

constexpr std::size_t colour_count = 32;

/// How much a unit impulse at p changes the parting speed at q.
double mobility_between(const SolverMember& a, const SolverMember& b, const ContactPoint& p,
                        const ContactPoint& q) {
  return (a.inverse_mass + b.inverse_mass) +
         (a.inverse_inertia * p.lever_a * q.lever_a + b.inverse_inertia * p.lever_b * q.lever_b);
}

std::uint32_t batches_for(std::uint32_t contacts) {
  return (contacts + group_lanes - 1) / group_lanes;
}

}  // namespace

/// Each contact gets its own copy of a body that is not dynamic, so that no two lanes write to one.
std::uint32_t ColouredContacts::enlist(const Context& context, std::uint32_t body) {
  const Bodies& bodies = context.bodies;
  const auto index = static_cast<std::uint32_t>(members.size());
  // Written in place: a copy would wait for the divisions.
  SolverMember& member = members.emplace_back();
  member.before = bodies.motion(body);
  member.inverse_mass = bodies.inverse_mass(body);
  member.gain = context.gain_of(body);
  member.inverse_inertia = bodies.inverse_inertia(body);
  member.body = body;
  if (bodies.is_dynamic(body)) {
    member_of_[body] = index;
  }
  return index;
}

/// Two points so close that they act as one would make a singular pair of rows.
inline bool ColouredContacts::needs_two_points(const Slot& slot) const {
  if (slot.contact->count < 2) {
    return false;
  }
  const SolverMember& a = members[slot.a];
  const SolverMember& b = members[slot.b];
  const auto& [p, q] = slot.contact->points;
  const double cross = mobility_between(a, b, p, q);
  return cross * cross < (1 - 1e-4) * mobility_between(a, b, p, p) * mobility_between(a, b, q, q);
}

/// The lowest colour that neither body has. Past the last, a contact gets a run to itself.
inline std::size_t ColouredContacts::choose_run(const Slot& slot) {
  std::uint32_t& of_a = members[slot.a].colours;
  std::uint32_t& of_b = members[slot.b].colours;
  const auto colour = static_cast<std::size_t>(std::countr_one(of_a | of_b));
  if (colour == colour_count) {
    runs_.emplace_back();
    return runs_.size() - 1;
  }
  of_a |= 1U << colour;
  of_b |= 1U << colour;
  return 2 * colour + (slot.two_points ? 1 : 0);
}

void ColouredContacts::build(const Context& context, std::span<Contact* const> contacts) {
  for (const SolverMember& member : members) {
    member_of_[member.body] = no_member;
  }
  member_of_.resize(std::max<std::size_t>(member_of_.size(), context.bodies.count), no_member);
  members.assign(1, {});
  runs_.assign(2 * colour_count, {});
  const auto member_for = [&](std::uint32_t body) {
    return member_of_[body] != no_member ? member_of_[body] : enlist(context, body);
  };
  slots.resize(contacts.size());
  for (std::size_t k = 0; k < contacts.size(); ++k) {
    Contact* contact = contacts[k];
    Slot& slot = slots[k];
    slot.contact = contact;
    slot.a = member_for(contact->a);
    slot.b = member_for(contact->b);
  }
  motions.resize(members.size());
  rewind();
  rows_ = 0;
  for (Slot& slot : slots) {
    slot.two_points = needs_two_points(slot);
    rows_ += slot.points() + 1;
    slot.only_point = slot.contact->points[1].depth > slot.contact->points[0].depth ? 1 : 0;
  }
  for (Slot& slot : slots) {
    slot.batch = static_cast<std::uint32_t>(choose_run(slot));  // the run, until runs are placed
    ++runs_[slot.batch].contacts;
    runs_[slot.batch].two_points = slot.two_points;
  }
  std::uint32_t total = 0;
  for (Run& run : runs_) {
    run.first = total;
    total += batches_for(std::exchange(run.contacts, 0));
  }
  batches.resize(std::max<std::size_t>(batches.size(), total));
  for (Slot& slot : slots) {
    Run& run = runs_[slot.batch];
    slot.batch = run.first + run.contacts / group_lanes;
    slot.lane = run.contacts++ % group_lanes;
  }
  std::erase_if(runs_, [](const Run& run) { return run.contacts == 0; });
  for (const Run& run : runs_) {
    batches[run.first + batches_for(run.contacts) - 1] = {};  // it may have unused lanes
  }
}

void ColouredContacts::carry_on(double momentum, const Tasks& tasks) {
  if (momentum == 0) {
    earlier_motions_ = motions;
    return;
  }
  CarryJob job{motions, earlier_motions_.data(), momentum};
  carry_bodies(job, tasks.simd);
}

void ColouredContacts::rewind() {
  for (std::size_t member = 0; member < members.size(); ++member) {
    motions[member] = solver_body(members[member].before);
  }
}

void ColouredContacts::impose(std::uint32_t member, const Motion& motion) {
  const SolverBody imposed = solver_body(motion);
  for (std::size_t k = 0; k < 3; ++k) {
    earlier_motions_[member].values[k] += imposed.values[k] - motions[member].values[k];
  }
  motions[member] = imposed;
}

template <class Work>
double ColouredContacts::most_of_runs(const Tasks& tasks, const Work& work) {
  constexpr std::size_t batches_per_chunk = 256;
  double most = 0;
  for (const Run& run : runs_) {
    const std::size_t count = batches_for(run.contacts);
    results_.resize(Tasks::chunks(count, batches_per_chunk));
    tasks.for_chunks(
        count, batches_per_chunk, [&](std::size_t chunk, std::size_t begin, std::size_t end) {
          results_[chunk] =
              work(std::span(batches).subspan(run.first + begin, end - begin), run.two_points);
        });
    most = std::max(most, *std::max_element(results_.begin(), results_.end()));
  }
  return most;
}

double ColouredContacts::start(const Tasks& tasks) {
  return most_of_runs(tasks, [&](std::span<ContactBatch> chunk, bool two_points) {
    SetupJob setup{chunk, members.data(), two_points};
    set_up_batches(setup, tasks.simd);
    SweepJob warm_start{chunk, motions.data(), Pass::warm_start, two_points};
    sweep_batches(warm_start, tasks.simd);
    return setup.approach;
  });
}

double ColouredContacts::sweep(Pass kind, const Tasks& tasks, double momentum) {
  return most_of_runs(tasks, [&](std::span<ContactBatch> chunk, bool two_points) {
    SweepJob job{chunk, motions.data(), kind, two_points, momentum};
    sweep_batches(job, tasks.simd);
    return job.change;
  });
}

}  // namespace invar2d::detail
