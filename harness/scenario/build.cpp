#include <algorithm>
#include <utility>

#include "io/fields.hpp"
#include "io/text.hpp"
#include "platform/interrupt.hpp"
#include "scenario/nudge.hpp"
#include "scenario/placement/population.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace {

/// Walks one population, or the listed bodies, in the order of names.
struct BodyCursor {
  const Population* population = nullptr;
  const PlacedMember* placed = nullptr;
  std::uint64_t next = 0;
  std::uint64_t count = 0;
  BodyDef def;  ///< of the body before `next`
  Value source;
};

bool advance_cursor(const Scenario& scenario, BodyCursor& cursor) {
  if (cursor.next == cursor.count) {
    return false;
  }
  const std::uint64_t index = cursor.next++;
  if (cursor.population == nullptr) {
    cursor.def = scenario.bodies[index].def;
    cursor.source = scenario.bodies[index].source;
  } else {
    cursor.def.spin = cursor.population->plan->body.base.spin;  // a nudge may have changed it
    describe_member(*cursor.population->plan, index, cursor.placed[index], cursor.def);
    cursor.def.name = member_name(*cursor.population, index);
  }
  return true;
}

/// Fills in the handles of the bodies that `wanted` names.
void spawn_in_order(const Scenario& scenario, World& world, std::map<std::string, BodyId>& wanted) {
  const std::vector<PlacedMember> placed = place_populations(scenario);
  std::vector<BodyCursor> cursors{{.count = scenario.bodies.size()}};
  const PlacedMember* first = placed.data();
  for (const Population& population : scenario.populations) {
    cursors.push_back(
        {&population, first, 0, population.count, population.plan->body.base, population.source});
    first += population.count;
  }
  std::vector<BodyCursor*> heap;
  for (BodyCursor& cursor : cursors) {
    if (advance_cursor(scenario, cursor)) {
      heap.push_back(&cursor);
    }
  }
  const auto later = [](const BodyCursor* a, const BodyCursor* b) {
    return natural_less(b->def.name, a->def.name);
  };
  std::make_heap(heap.begin(), heap.end(), later);
  // Before there are joints, which then fit the bodies as they stand.
  Nudger nudger(scenario, "bodies");
  while (!heap.empty()) {
    throw_if_interrupted();
    std::pop_heap(heap.begin(), heap.end(), later);
    BodyCursor& cursor = *heap.back();
    nudger.nudge(cursor.def);
    const BodyId id = located(cursor.source, [&] { return world.spawn(cursor.def); });
    if (const auto found = wanted.find(cursor.def.name); found != wanted.end()) {
      found->second = id;
    }
    if (advance_cursor(scenario, cursor)) {
      std::push_heap(heap.begin(), heap.end(), later);
    } else {
      heap.pop_back();
    }
  }
}

}  // namespace

BuiltWorld build_world(const Scenario& scenario, WorldOptions options) {
  const Value root = scenario.document ? scenario.document->root() : Value();
  BuiltWorld built{located(root, [&] { return World(scenario.world, std::move(options)); })};
  std::map<std::string, BodyId> jointed;
  for (const ListedJoint& joint : scenario.joints) {
    jointed[joint.a] = {};
    jointed[joint.b.value_or(joint.a)] = {};
  }
  spawn_in_order(scenario, built.world, jointed);
  for (const ListedJoint& joint : scenario.joints) {
    JointDef def = joint.def;
    def.a = jointed[joint.a];
    if (joint.b) {
      def.b = jointed[*joint.b];
    }
    const JointId id = located(joint.source, [&] { return built.world.add_joint(def); });
    if (!joint.name.empty()) {
      built.joints[joint.name] = id;
    }
  }
  built.world.open_books();
  return built;
}

}  // namespace invar2d::harness
