#include "math/require.hpp"
#include "world/engine.hpp"
#include "world/fields.hpp"

namespace invar2d {
namespace {

void copy_state(const detail::State& from, detail::State& to) {
  for_each_field([](detail::Field /*field*/, const auto& source, auto& target) { target = source; },
                 from, to);
}

}  // namespace

Snapshot::Snapshot() : state_(std::make_unique<detail::State>()) {}
Snapshot::Snapshot(const Snapshot& other) : Snapshot() { *this = other; }
Snapshot::Snapshot(Snapshot&& other) noexcept = default;
Snapshot::~Snapshot() = default;

// One that was moved from has no state, and counts as empty.
Snapshot& Snapshot::operator=(const Snapshot& other) {
  if (state_ && other.state_) {
    copy_state(*other.state_, *state_);
  } else {
    state_ = other.state_ ? std::make_unique<detail::State>(*other.state_) : nullptr;
  }
  return *this;
}

Snapshot& Snapshot::operator=(Snapshot&& other) noexcept = default;

std::size_t Snapshot::size_in_bytes() const {
  if (!state_ || !state_->catalog) {
    return 0;
  }
  std::size_t bytes = 0;
  for_each_field(
      [&](detail::Field /*field*/, const auto& member) {
        if constexpr (requires { member.size(); }) {
          bytes += member.size() * sizeof(member.front());
        } else {
          bytes += sizeof(member);
        }
      },
      *state_);
  return bytes;
}

void World::save(Snapshot& snapshot) const {
  if (!snapshot.state_) {
    snapshot = Snapshot();
  }
  copy_state(engine_->state, *snapshot.state_);
}

void World::restore(const Snapshot& snapshot) {
  const detail::FloatMode mode;
  detail::require(snapshot.state_ && snapshot.state_->catalog, "the snapshot is empty");
  copy_state(*snapshot.state_, engine_->state);
  engine_->restart();
  engine_->forget_last_step();
}

}  // namespace invar2d
