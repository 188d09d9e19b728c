#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "checks/mentions.hpp"
#include "session/session.hpp"

namespace invar2d::harness {

/// Carries out a scenario's script: its timed entries, and those that triggers set off.
class Director {
 public:
  /// All four must outlive it.
  Director(const Scenario& scenario, std::span<const DeclaredAction> actions, BuiltWorld& built,
           std::vector<double>& held);

  /// Before a step: applies the input, then the entries that are due, in the order written.
  void act(std::span<const ActionChange> input);
  /// After a step: notes the triggers that its contacts and broken joints set off.
  void listen();

  [[nodiscard]] std::span<const CastResult> casts() const { return casts_; }
  void save(SessionState& state) const;
  void restore(const SessionState& state);

 private:
  /// What an entry's names come to.
  struct Links {
    std::size_t trigger_action = 0;
    std::size_t pressed_action = 0;
  };
  /// Of the bodies that one entry spawns in a step. Its firings follow each other.
  struct Numbering {
    std::size_t entry = 0;
    std::set<std::string> taken;
    std::size_t last = 0;
  };

  /// The same for the joints that one entry makes.
  struct Joining {
    using Ends = std::set<std::optional<BodyId>>;

    std::size_t entry = 0;
    std::set<Ends> joined;
    std::size_t last = 0;
  };

  void hold(std::size_t action, double value);
  void add_timed_entries();
  void listen_for_contacts(std::size_t entry, Mentions& mentions);
  void listen_for_breaks(std::size_t entry);
  [[nodiscard]] std::optional<JointId> living_joint(const std::string& name) const;
  Joining& joining_of(std::size_t entry, const std::string& name);
  [[nodiscard]] std::optional<BodyId> body_for(const Firing& firing, const std::string& name);

  void perform(const PressAction& action, const Firing& firing);
  void perform(const SpawnAction& action, const Firing& firing);
  void perform(const ForceAction& action, const Firing& firing);
  void perform(const MotorAction& action, const Firing& firing);
  void perform(const JoinAction& action, const Firing& firing);
  void perform(const UnjoinAction& action, const Firing& firing);
  void perform(const CastAction& action, const Firing& firing);
  template <typename BodyAction>
  void perform(const BodyAction& action, const Firing& firing);

  const Scenario& scenario_;
  const std::vector<ScriptEntry>& script_;
  BuiltWorld& built_;
  std::vector<double>& held_;
  std::vector<Links> links_;
  // Indices into the script.
  std::vector<std::size_t> timed_;  ///< by step
  std::vector<std::size_t> key_triggers_;
  std::vector<std::size_t> contact_triggers_;
  std::size_t next_timed_ = 0;

  std::vector<Firing> firings_;
  std::vector<Firing> due_;
  std::optional<Numbering> numbering_;
  std::optional<Joining> joining_;
  std::vector<CastResult> casts_;
  std::map<std::string, std::size_t> cast_places_;  ///< by name
};

[[nodiscard]] bool has_contact_triggers(const Scenario& scenario);

}  // namespace invar2d::harness
