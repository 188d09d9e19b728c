#include "solver/coloured_contacts.hpp"

#include <algorithm>
#include <utility>

namespace invar2d::detail {

/// Within a colour the contacts of two points come first, and those of one fill up their last
/// batch.
void ColouredContacts::build(const Bodies& bodies, std::span<Contact* const> contacts,
                             LaneBodies& members) {
  std::array<std::uint32_t, 2 * LaneBodies::most_colours> counts{};
  slots.resize(contacts.size());
  for (std::size_t k = 0; k < contacts.size(); ++k) {
    Slot& slot = slots[k];
    slot.contact = contacts[k];
    contacts.size() > contacts_per_chunk ? prefetch_ahead(*slot.contact, 1)
                                         : prefetch_ahead(*slot.contact);
    slot.a = members.enlist(bodies, slot.contact->a);
    slot.b = members.enlist(bodies, slot.contact->b);
    slot.two_points = slot.contact->count == 2;
    // Its place in `counts`, until the runs are placed.
    slot.batch = static_cast<std::uint32_t>(2 * members.choose_colour(slot.a, slot.b) +
                                            (slot.two_points ? 0 : 1));
    ++counts[slot.batch];
  }
  const auto batches_for = [](std::uint32_t lanes) {
    return static_cast<std::uint32_t>(Tasks::chunks(lanes, float_lanes));
  };
  runs_.clear();
  rows_ = 0;
  std::uint32_t first = 0;
  for (std::size_t k = 0; k < counts.size() && counts[k] + counts[k + 1] > 0; k += 2) {
    const std::uint32_t pairs = std::exchange(counts[k], first * float_lanes);
    const std::uint32_t singles = std::exchange(counts[k + 1], counts[k] + pairs);
    const std::uint32_t middle = first + batches_for(pairs);
    const std::uint32_t end = first + batches_for(pairs + singles);
    runs_.insert(runs_.end(), {{first, middle, true}, {middle, end, false}});
    rows_ += 3 * pairs + 2 * singles;
    batches.resize(std::max<std::size_t>(batches.size(), end));
    batches[end - 1] = {};  // it may have unused lanes
    if (pairs % float_lanes != 0) {
      batches[middle - 1].second = {};
      batches[middle - 1].second.target.fill(ContactBatch::no_target);
    }
    first = end;
  }
  std::erase_if(runs_, [](const BatchRun& run) { return run.first == run.end; });
  for (Slot& slot : slots) {
    const std::uint32_t place = counts[slot.batch]++;
    slot.batch = place / float_lanes;
    slot.lane = place % float_lanes;
  }
}

template <class Work>
float ColouredContacts::most_of_runs(const Tasks& tasks, const Work& work) {
  constexpr std::size_t batches_per_chunk = 256;
  if (!tasks.parallel_for || slots.size() < 4 * batches_per_chunk * float_lanes) {
    return work(runs_);
  }
  float most = 0;
  for (const BatchRun& run : runs_) {
    results_.resize(Tasks::chunks(run.end - run.first, batches_per_chunk));
    tasks.for_chunks(run.end - run.first, batches_per_chunk,
                     [&](std::size_t chunk, std::size_t begin, std::size_t end) {
                       const BatchRun part{static_cast<std::uint32_t>(run.first + begin),
                                           static_cast<std::uint32_t>(run.first + end),
                                           run.two_points};
                       results_[chunk] = work({&part, 1});
                     });
    most = std::max(most, *std::max_element(results_.begin(), results_.end()));
  }
  return most;
}

float ColouredContacts::set_up(const LaneBodies& members, const Tasks& tasks) {
  return most_of_runs(tasks, [&](std::span<const BatchRun> runs) {
    SetupJob job{batches.data(), runs, members.starts.data(), members.gains.data()};
    set_up_batches(job, tasks.simd);
    return job.approach;
  });
}

float ColouredContacts::sweep(Pass kind, LaneBodies& members, const Tasks& tasks, float momentum) {
  return most_of_runs(tasks, [&](std::span<const BatchRun> runs) {
    SweepJob job{batches.data(), runs, members.changes.data(), kind, momentum};
    sweep_batches(job, tasks.simd);
    return job.change;
  });
}

}  // namespace invar2d::detail
