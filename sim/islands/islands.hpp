#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "contacts/assembly.hpp"
#include "dynamics/scope.hpp"
#include "islands/crowd.hpp"
#include "model/disjoint_sets.hpp"

namespace invar2d::detail {

/// Sorts the resting contacts and the mechanisms of a substep into islands, and solves each by
/// itself, in the way that its own size calls for.
class Islands {
 public:
  Islands(const Mechanisms& mechanisms, Census& census)
      : mechanisms_(mechanisms), census_(census) {}

  /// `contacts` go by the ages of their bodies. Replaces `carried` with the forces that they carry.
  void solve(Context& context, const Scope& scope, std::span<Contact> contacts,
             std::span<const WarmStart> warm_starts, std::vector<WarmStart>& carried);

 private:
  enum class Role : std::uint8_t {
    none,
    passive,  ///< it rests only if something presses on one of its bodies
    resting,
  };

  /// What the search for islands needs of a contact.
  struct Tie {
    std::uint32_t node = 0;  ///< its a, and then that one's node
    std::uint32_t other = 0;
    Role role = Role::none;
    bool is_hit = false;
    bool is_lossless = false;
  };

  /// The island of a set of bodies.
  struct Tally {
    std::uint32_t bodies = 0;
    std::uint32_t contacts = 0;
    std::uint32_t loose_bodies = 0;  ///< of no mechanism
    std::uint32_t mechanisms = 0;
    std::uint32_t first_contact = 0;
    std::uint32_t first_mechanism = 0;
    std::uint32_t impacts = 0;
    bool rests = false;
    bool is_lossy = true;
    std::uint8_t status = 0;  ///< that its bodies get

    [[nodiscard]] bool is_crowd() const;
    [[nodiscard]] bool suits_direct_solver() const;
  };

  /// What `choose_roles` finds among some contacts.
  struct Cast {
    bool some_rest = false;
    bool some_approach = false;
  };

  Cast choose_roles(const Context& context, std::span<const Contact> contacts, std::size_t begin,
                    std::size_t end);
  bool choose_roles(const Context& context, std::span<const Contact> contacts);
  [[nodiscard]] std::uint32_t node_of(std::uint32_t body) const;
  Tally& tally_of(std::uint32_t body) { return tallies_[tally_index_[node_of(body)]]; }
  void connect(const Context& context, const Scope& scope);
  void sort_into_islands(const Scope& scope, std::span<Contact> contacts);
  void solve_island(Context& context, const Tally& tally, const Island& island);
  void solve_waiting(Context& context);
  void mark_crowds(Bodies& bodies, const Scope& scope);
  void report_impacts(Context& context, std::span<const Contact> contacts,
                      std::span<const WarmStart> warm_starts);

  const Mechanisms& mechanisms_;
  Census& census_;
  std::vector<Tie> ties_;
  std::vector<Cast> casts_;
  std::vector<double>
      approaches_;  ///< of the contacts that the solve is to stop dead, if any; else 0
  DisjointSets sets_;
  std::vector<std::uint32_t> tally_index_;
  std::vector<Tally> tallies_;
  std::vector<Contact*> sorted_contacts_;
  std::vector<Mechanism*> sorted_mechanisms_;
  Assembly assembly_;
  Fences fences_;
  CrowdSolver crowd_;
  std::vector<Island> waiting_;  ///< for threads to solve side by side
  std::vector<CrowdSolver> side_by_side_;
};

}  // namespace invar2d::detail
