#include "shrink/scenario_edits.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "scenario/body_json.hpp"

namespace invar2d::harness {
namespace {

using BodyRecords = std::map<std::string, const Json*, std::less<>>;

const Json& list_in(const Json& document, const char* list) {
  static const Json none = Json::array();
  const auto found = document.find(list);
  return found == document.end() ? none : *found;
}

void drop_if(Json& document, const char* list, const std::function<bool(const Json&)>& is_dropped) {
  if (document.contains(list)) {
    Json::array_t& items = document[list].get_ref<Json::array_t&>();
    std::erase_if(items, is_dropped);
    if (items.empty()) {
      document.erase(list);
    }
  }
}

/// The bodies that are listed or spawned, by name.
BodyRecords body_records(const Json& document) {
  BodyRecords records;
  for (const Json& body : list_in(document, "bodies")) {
    records[body.value("name", "")] = &body;
  }
  for (const Json& entry : list_in(document, "script")) {
    if (entry.contains("spawn")) {
      records.emplace(entry["spawn"].value("name", ""), &entry["spawn"]);
    }
  }
  return records;
}

/// Of the body itself, or else of its nearest ancestor.
BodyRecords::const_iterator record_for(const BodyRecords& records, std::string_view name) {
  while (!records.contains(name) && name.find('/') != std::string_view::npos) {
    name = name.substr(0, name.rfind('/'));
  }
  return records.find(name);
}

/// The bodies that a joint or a script entry names.
std::vector<std::string> names_in(const Json& item) {
  std::vector<std::string> names;
  const auto take = [&](const Json& object, const char* key) {
    if (object.is_object() && object.contains(key) && object[key].is_string()) {
      names.push_back(object[key]);
    }
  };
  for (const char* key : {"a", "b", "remove"}) {
    take(item, key);
    take(list_in(item, "join"), key);
  }
  for (const Json& action : item) {
    take(action, "body");
  }
  take(list_in(item, "on"), "crush");
  for (const Json& cause : list_in(item, "on")) {
    if (cause.is_array()) {
      names.insert(names.end(), cause.begin(), cause.end());
    }
  }
  return names;
}

/// Listed, or made by the script.
std::set<std::string> joint_names_in(const Json& document) {
  std::set<std::string> names;
  for (const Json& joint : list_in(document, "joints")) {
    names.insert(joint.value("name", ""));
  }
  for (const Json& entry : list_in(document, "script")) {
    if (entry.contains("join")) {
      names.insert(entry["join"].value("name", ""));
    }
  }
  return names;
}

/// The joint that a script entry acts on or waits for, or null.
Json joint_of(const Json& entry) {
  if (entry.contains("motor")) {
    return entry["motor"].value("joint", Json());
  }
  if (entry.contains("unjoin")) {
    return entry["unjoin"];
  }
  return entry.contains("on") ? entry["on"].value("joint_break", Json()) : Json();
}

void drop_orphans_of_joints(const Json& before, Json& after) {
  std::set<std::string> gone = joint_names_in(before);
  for (const std::string& name : joint_names_in(after)) {
    gone.erase(name);
  }
  drop_if(after, "script", [&](const Json& entry) {
    const Json joint = joint_of(entry);
    return joint.is_string() && std::ranges::any_of(gone, [&](const std::string& name) {
             return is_numbered_copy(joint.get<std::string>(), name);
           });
  });
}

void drop_orphans(const Json& before, Json& after) {
  const BodyRecords had = body_records(before);
  std::set<std::string> gone;
  const BodyRecords has = body_records(after);
  for (const auto& [name, record] : had) {
    if (!has.contains(name)) {
      gone.insert(name);
    }
  }
  const auto is_orphan = [&](const Json& item) {
    return std::ranges::any_of(names_in(item), [&](const std::string& name) {
      const auto record = record_for(had, name);
      return record != had.end() && gone.contains(record->first);
    });
  };
  drop_if(after, "joints", is_orphan);
  drop_if(after, "script", is_orphan);
  drop_orphans_of_joints(before, after);
}

void move_checks(Json& document, const std::function<std::uint64_t(std::uint64_t)>& moved) {
  for (std::size_t k = 0; k < list_size(document, "checks"); ++k) {
    Json& check = document["checks"][k];
    if (check.contains("when") && check["when"].is_number()) {
      check["when"] = moved(check["when"]);
    }
  }
}

/// Lists the last state's bodies.
class BodyCopier final : public Observer {
 public:
  BodyCopier(const Json& document, Json& bodies)
      : records_(body_records(document)), bodies_(bodies) {
    for (const Json& entry : list_in(document, "script")) {
      const Json& set = list_in(entry, "set");
      reweighs_ = reweighs_ || set.contains("mass") || set.contains("material");
    }
  }

  void end(const Session& session, const RunReport& /*report*/) override {
    for (const BodyId id : session.world().bodies()) {
      Json body = body_json(session.world().describe(id));
      // A reader knows a box or a named shape better than its vertices.
      if (const auto record = records_.find(session.world().name(id)); record != records_.end()) {
        for (const char* const key : {"shape", "mass"}) {
          if (reweighs_ && std::string_view(key) == "mass") {
            continue;
          }
          if (record->second->contains(key)) {
            body[key] = record->second->at(key);
          } else {
            body.erase(key);
          }
        }
      }
      bodies_.push_back(std::move(body));
    }
  }

 private:
  BodyRecords records_;
  Json& bodies_;
  bool reweighs_ = false;  ///< the script may have changed a mass
};

}  // namespace

std::size_t list_size(const Json& document, const char* list) {
  return list_in(document, list).size();
}

bool has_joints(const Json& document) { return !joint_names_in(document).empty(); }

void inline_input(Json& document, std::span<const InputChange> changes) {
  Json script = Json::array();
  for (const InputChange& change : changes) {
    script.push_back(
        {{"step", change.step}, {change.value == 0 ? "release" : "press", change.action}});
    if (change.value != 0 && change.value != 1) {
      script.back()["value"] = change.value;
    }
  }
  for (const Json& entry : list_in(document, "script")) {
    if (entry.contains("on") || !(entry.contains("press") || entry.contains("release"))) {
      script.push_back(entry);
    }
  }
  document["script"] = std::move(script);
}

Json without_items(const Json& document, const char* list,
                   const std::function<bool(std::size_t)>& is_dropped) {
  Json smaller = Json::object();
  for (const auto& [key, value] : document.items()) {
    if (key != list) {
      smaller[key] = value;
      continue;
    }
    for (std::size_t k = 0; k < value.size(); ++k) {
      if (!is_dropped(k)) {
        smaller[key].push_back(value[k]);
      }
    }
  }
  drop_orphans(document, smaller);
  return smaller;
}

Json with_steps(const Json& document, std::uint64_t steps) {
  Json shorter = document;
  shorter["steps"] = steps;
  drop_if(shorter, "script",
          [&](const Json& entry) { return entry.contains("step") && entry["step"] >= steps; });
  drop_orphans_of_joints(document, shorter);
  move_checks(shorter, [&](std::uint64_t when) { return std::min(when, steps); });
  return shorter;
}

std::vector<std::uint64_t> script_steps(const Json& document) {
  std::set<std::uint64_t> steps;
  for (const Json& entry : list_in(document, "script")) {
    if (entry.contains("step")) {
      steps.insert(entry["step"].get<std::uint64_t>());
    }
  }
  return {steps.begin(), steps.end()};
}

Json brought_forward(const Json& document, std::uint64_t from, std::uint64_t steps) {
  const auto moved = [&](std::uint64_t step) { return step >= from ? step - steps : step; };
  Json sooner = document;
  sooner["steps"] = moved(document["steps"]);
  for (std::size_t k = 0; k < list_size(sooner, "script"); ++k) {
    if (Json& entry = sooner["script"][k]; entry.contains("step")) {
      entry["step"] = moved(entry["step"]);
    }
  }
  move_checks(sooner, moved);
  return sooner;
}

Json started_later(const Json& document, RunSpec spec, std::uint64_t steps) {
  Json later = document;
  drop_if(later, "script",
          [&](const Json& entry) { return entry.contains("step") && entry["step"] < steps; });
  drop_orphans_of_joints(document, later);
  later = brought_forward(later, steps, steps);
  later["bodies"] = Json::array();
  BodyCopier copier(document, later["bodies"]);
  spec.scenario.steps = steps;
  spec.scenario.checks.clear();
  const std::array<Observer*, 1> observers{&copier};
  static_cast<void>(run(spec, observers));
  return later;
}

}  // namespace invar2d::harness
