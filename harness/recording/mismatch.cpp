#include "recording/mismatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "io/numbers.hpp"
#include "io/suggestions.hpp"
#include "recording/keyframe.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_names_in_a_clause = 8;

std::string shortened_list(std::vector<std::string> names) {
  if (const std::size_t count = names.size(); count > most_names_in_a_clause) {
    names.resize(most_names_in_a_clause - 1);
    names.push_back(fmt::format("{} more", count - names.size()));
  }
  return word_list(names);
}

std::string digest_value_text(const FieldDigest& field) {
  switch (field.kind) {
    case FieldDigest::Kind::real:
      return number_text(std::bit_cast<double>(field.word));
    case FieldDigest::Kind::flag:
      return field.word != 0 ? "true" : "false";
    default:
      return std::to_string(static_cast<std::int64_t>(field.word));
  }
}

/// A field may have changed its type, as from `int` to `double`.
bool have_one_value(const FieldDigest& a, const FieldDigest& b) {
  using Kind = FieldDigest::Kind;
  if (a.kind == b.kind || a.kind == Kind::checksum || b.kind == Kind::checksum) {
    return a.kind == b.kind && a.word == b.word;
  }
  const auto number = [](const FieldDigest& field) {
    return field.kind == Kind::real ? std::bit_cast<double>(field.word)
                                    : static_cast<double>(static_cast<std::int64_t>(field.word));
  };
  return number(a) == number(b);
}

std::string field_clause(const std::array<FieldDigest, 2>& field,
                         const std::array<std::string, 2>& sides) {
  if (std::ranges::count(field, FieldDigest::Kind::checksum, &FieldDigest::kind) > 0) {
    return field[0].name + " differs";
  }
  return fmt::format("{} is {} {} and {} {}", field[0].name, digest_value_text(field[0]), sides[0],
                     digest_value_text(field[1]), sides[1]);
}

}  // namespace

Mismatch compare_digests(const StateDigest& a, const StateDigest& b) {
  Mismatch mismatch{a.world != b.world, {a.bodies, b.bodies}};
  std::vector<bool> shared(b.fields.size());
  for (const FieldDigest& field : a.fields) {
    const auto other = std::ranges::find(b.fields, field.name, &FieldDigest::name);
    if (other == b.fields.end()) {
      mismatch.unshared[0].insert(field.name);
      continue;
    }
    shared[other - b.fields.begin()] = true;
    if (!have_one_value(field, *other)) {
      mismatch.fields.push_back({field, *other});
    }
  }
  for (std::size_t k = 0; k < shared.size(); ++k) {
    if (!shared[k]) {
      mismatch.unshared[1].insert(b.fields[k].name);
    }
  }
  return mismatch;
}

Culprits culprits_of(const Mismatch& mismatch, const World* world) {
  return mismatch.in_bodies() ? locate_bodies(mismatch.sums[0], mismatch.sums[1], world)
                              : Culprits{true};
}

Culprits culprits_of(std::span<const Difference> differences) {
  Culprits culprits{true};
  std::set<std::string_view> seen;
  for (const Difference& difference : differences) {
    // One body more gives other handles to those after it, which are not to blame for that.
    const bool is_handle = difference.field == "id" || difference.field == "generation";
    if (!difference.body.empty() && !is_handle && seen.insert(difference.body).second) {
      culprits.names.push_back(difference.body);
    }
  }
  return culprits;
}

std::string culprits_text(const Culprits& culprits) {
  if (!culprits.known) {
    return fmt::format("{} bodies or more differ, and the recording cannot tell which",
                       most_located_bodies);
  }
  std::vector<std::string> names = culprits.names;
  if (culprits.unnamed > 0) {
    names.push_back(culprits.unnamed == 1 ? "a body whose name is not known here"
                                          : fmt::format("{} bodies whose names are not known here",
                                                        culprits.unnamed));
  }
  const bool is_one = culprits.names.size() + culprits.unnamed == 1;
  return names.empty() ? "every body moves the same"
                       : shortened_list(names) + (is_one ? " differs" : " differ");
}

std::string mismatch_text(const Mismatch& mismatch, const Culprits& culprits,
                          const std::array<std::string, 2>& sides) {
  std::string text = culprits_text(culprits);
  if (mismatch.world && culprits.known && culprits.names.empty() && culprits.unnamed == 0) {
    text +=
        ", but a joint, a contact, a force, a body's keys or handle, or the world's random stream "
        "differs";
  }
  const std::size_t shown = std::min(mismatch.fields.size(), most_names_in_a_clause);
  for (const std::array<FieldDigest, 2>& field : std::span(mismatch.fields).first(shown)) {
    text += "; " + field_clause(field, sides);
  }
  if (shown < mismatch.fields.size()) {
    text += fmt::format("; {} more fields differ", mismatch.fields.size() - shown);
  }
  return text;
}

std::string unshared_text(const std::set<std::string>& fields, const std::string& owner) {
  return fields.empty() ? ""
                        : fmt::format("only {} has {}, so {} not compared", owner,
                                      shortened_list({fields.begin(), fields.end()}),
                                      fields.size() == 1 ? "it is" : "they are");
}

const StateDigest* RecordedStates::digest(std::uint64_t steps) {
  if (recording_.digests.empty()) {
    return nullptr;
  }
  if (steps < first_ || steps - first_ >= digests_.size()) {
    const PackedBlock& block = *block_before(recording_.digests, steps);
    try {
      first_ = block.step;
      digests_ = unpack_digests(block.packed);
      if (steps - first_ >= digests_.size()) {
        throw Error("some are missing");
      }
    } catch (const Error& error) {
      digests_.clear();
      throw InputError({recording_.file}, fmt::format("the digests from step {} are damaged: {}",
                                                      block.step, error.what()));
    }
  }
  return &digests_[steps - first_];
}

bool RecordedStates::matches(const Session& session) {
  if (session.hash() == recording_.hashes[session.steps()]) {
    return true;
  }
  const StateDigest* const recorded = digest(session.steps());
  return recorded != nullptr && !compare_digests(digest_of(session), *recorded).any();
}

bool RecordedStates::restores(const Keyframe& keyframe, Session& session) {
  try {
    session.restore(unpack_keyframe(keyframe));
  } catch (const Error&) {
    return false;
  }
  if (session.steps() != keyframe.step) {
    return false;
  }
  // A keyframe has the game's fields in their order, without their names.
  const StateDigest* const recorded = digest(keyframe.step);
  return recorded == nullptr || compare_digests(digest_of(session), *recorded).fields.empty();
}

}  // namespace invar2d::harness
