#pragma once

#include <array>
#include <cstdint>
#include <invar2d/ledger.hpp>
#include <invar2d/settings.hpp>
#include <string_view>

// The names under which reports, metrics and logs show the library's structs.

namespace invar2d::harness {

template <typename Owner, typename Type>
struct NamedMember {
  std::string_view name;
  Type Owner::*member;
};

inline constexpr std::array<NamedMember<RelativeErrors, double>, 4> error_members{{
    {"mass", &RelativeErrors::mass},
    {"momentum", &RelativeErrors::momentum},
    {"angular_momentum", &RelativeErrors::angular_momentum},
    {"energy", &RelativeErrors::energy},
}};

inline constexpr std::array<NamedMember<Ledger, RelativeErrors>, 3> ledger_errors{{
    {"residual", &Ledger::residual},
    {"drift", &Ledger::drift},
    {"change", &Ledger::change},
}};

inline constexpr std::array<NamedMember<Counters, std::uint64_t>, 7> counter_members{{
    {"body_steps", &Counters::body_steps},
    {"pair_checks", &Counters::pair_checks},
    {"narrow_checks", &Counters::narrow_checks},
    {"contacts", &Counters::contacts},
    {"impacts", &Counters::impacts},
    {"body_substeps", &Counters::body_substeps},
    {"solver_rows", &Counters::solver_rows},
}};

// Each is indexed by its enumeration.
inline constexpr std::array<std::string_view, 3> state_type_names{"dynamic", "static", "kinematic"};
inline constexpr std::array<std::string_view, 4> contact_event_names{"contact_begin", "impact",
                                                                     "contact_end", "crush"};
inline constexpr std::array<std::string_view, 3> body_event_names{"spawn", "remove", "split"};
inline constexpr std::array<std::string_view, 1> joint_event_names{"joint_break"};
inline constexpr std::array<std::string_view, 3> law_mode_names{"off", "auto", "all"};

[[nodiscard]] constexpr std::string_view law_mode_name(LawMode mode) {
  return law_mode_names[static_cast<std::size_t>(mode)];
}

}  // namespace invar2d::harness
