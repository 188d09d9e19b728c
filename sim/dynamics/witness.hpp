#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collide/contact.hpp"
#include "dynamics/exchange.hpp"

// All that the engine tells the checker of the laws: which impulses and corrections it applied, and
// when. It tells nothing of what came of them.

namespace invar2d::detail {

enum class Cause : std::uint8_t {
  contact,
  hold,
  give,  ///< a joint of a loop, which creeps
  limit,
  motor,
  pull,  ///< of a target
  damper,
  spring,
  attraction,  ///< on b; a is the walls
  numerical,   ///< no physical cause: it keeps the engine stable
  restraint,   ///< on b, which a jam would have shot out; a is the walls
  load,        ///< the checker's own: a `ContactLoad` on b; a is the walls
};

struct Impulse {
  Exchange exchange;
  Cause cause = Cause::contact;
  std::uint32_t joint = 0;
  const Contact* contact = nullptr;
  double spread = 0;   ///< how far the face of an impact reaches beyond the contact's own points
  double rolling = 0;  ///< the couple on b, within the exchange, that resists rolling
};

/// The sum of what lossy contacts gave a body in one solve. It may come in several parts.
struct ContactLoad {
  std::uint32_t body = 0;
  V2 impulse;
  double torque = 0;
};

struct Correction {
  std::uint32_t body = 0;
  Motion by;  ///< a displacement and a turn
};

/// What a set of impulses that act together on one island is for.
enum class Occasion : std::uint8_t {
  kick,         ///< a spring or the attraction, for the whole substep
  impact,       ///< of one contact, with the joints that answer it
  impacts,      ///< of several contacts at once
  settling,     ///< a plastic impact within a drift
  last_resort,  ///< the same for bodies that should have bounced
  solve,        ///< resting contacts and joints
  catching,     ///< joints stop the motion that a blow left
  projection,   ///< joints stop the motion that straight flight left
};

enum class Phase : std::uint8_t { first_drift, middle, second_drift };

class Witness {
 public:
  virtual ~Witness() = default;

  /// A phase begins, of the substep from `start` to `start + length`.
  virtual void enter(Phase phase, double start, double length, bool of_world) = 0;
  /// Takes in the lists and empties them. Within a drift, `lag` is the time since the start of
  /// the substep, or minus the time to its end.
  virtual void hear(Occasion occasion, double lag) = 0;
  /// The same for an impact that no joint answers, without the lists. A gas has little else.
  virtual void hear_alone(const Contact& contact, const Exchange& exchange, double spread,
                          double lag) = 0;
  /// A hint that the contact may soon have an impact.
  virtual void prefetch(const Contact& contact) const = 0;

  /// In this step sums will do: a crowd need not tell its contacts one by one, and nothing need be
  /// told of a drive that does nothing.
  bool takes_sums = false;
  /// The engine owns that the impulses solve nothing. That only makes the law of energy stricter.
  bool are_jammed = false;
  std::vector<Impulse> impulses;
  std::vector<ContactLoad> loads;
  std::vector<Correction> corrections;    ///< made after the impulses
  std::span<Contact* const> overlapping;  ///< the contacts that those push apart, if any
};

}  // namespace invar2d::detail
