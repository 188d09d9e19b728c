#pragma once

#include <invar2d/events.hpp>
#include <span>
#include <vector>

#include "dynamics/context.hpp"

namespace invar2d::detail {

inline PartIndex part_index(std::uint16_t number) {
  return number != 0 ? PartIndex{static_cast<std::uint16_t>(number - 1)} : std::nullopt;
}

/// Turns what the stages find into the list of touching pairs, and into events.
class Journal {
 public:
  explicit Journal(bool contact_events) : contact_events_(contact_events) {}

  /// Where impacts are to be noted, or null.
  std::vector<Bounce>* bounces() { return contact_events_ ? &bounces_ : nullptr; }
  /// For the pairs that meet during a drift.
  std::vector<PairTouch>& passing_touches() { return passing_; }
  /// The contacts in the middle of a substep. Returns the deepest overlap of solid bodies.
  double note_contacts(const Bodies& bodies, std::span<const Contact> contacts);

  /// All that the step has found, sorted by identity. They are the caller's to take, once told.
  std::vector<PairTouch>& gather_touches();
  /// Tells what began and ended since the last step's touches, but for the settled ones.
  void tell_contacts(const Bodies& bodies, std::span<const PairTouch> before);
  /// One of its bodies is about to go.
  void end_contact(const Bodies& bodies, const PairTouch& touch);
  /// Drops all that the step has found so far.
  void forget_contacts();

  /// An impact between steps, or a crush.
  void note(const Bodies& bodies, ContactEventType type, const Bounce& what);
  void note(BodyEvent event) { pending_.bodies.push_back(std::move(event)); }
  void note(const JointBreak& event) { pending_.joint_breaks.push_back(event); }
  void close_step();
  /// Also drops what a step that was cut short has left.
  void clear();

  [[nodiscard]] const Events& pending() const { return pending_; }
  [[nodiscard]] const Events& closed() const { return closed_; }

 private:
  void merge_passing();
  void tell_missing(const Bodies& bodies, ContactEventType type, std::span<const PairTouch> these,
                    std::span<const PairTouch> those);
  void tell(const Bodies& bodies, ContactEventType type, const Bounce& what);

  bool contact_events_;
  std::vector<PairTouch> touching_;
  std::vector<PairTouch> passing_;
  std::vector<PairTouch> merged_;
  std::vector<Bounce> bounces_;
  Events pending_;
  Events closed_;
};

}  // namespace invar2d::detail
