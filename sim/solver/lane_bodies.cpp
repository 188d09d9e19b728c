#include "solver/lane_bodies.hpp"

#include <algorithm>
#include <array>

#include "solver/contact_batch.hpp"

namespace invar2d::detail {
namespace {

constexpr std::uint32_t rows_of_an_original = 12;
constexpr std::uint32_t rows_of_a_copy = 6;

/// The power of two at or below a positive number.
double leading_bit(double value) {
  constexpr std::uint64_t exponent = std::uint64_t{0x7ff} << 52U;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & exponent);
}

}  // namespace

void LaneBodies::clear(const Bodies& bodies) {
  for (const Node& node : nodes_) {
    member_of_[node.body] = no_member;
  }
  member_of_.resize(std::max<std::size_t>(member_of_.size(), bodies.count), no_member);
  nodes_.assign(1, {});
  hubs_.clear();
}

std::uint32_t LaneBodies::add(const Bodies& bodies, std::uint32_t body) {
  const auto index = static_cast<std::uint32_t>(nodes_.size());
  const std::uint32_t last = member_of_[body];
  Node& node = nodes_.emplace_back();
  if (last == no_member) {
    node = {body, index, no_member, 0, rows_of_an_original - 1};
  } else {
    if (nodes_[last].original == last) {
      hubs_.push_back({last});
    }
    nodes_[last].next_copy = index;
    node = {body, nodes_[last].original, no_member, 0, rows_of_a_copy - 1};
  }
  member_of_[body] = bodies.is_dynamic(body) ? index : no_member;
  return index;
}

void LaneBodies::forget_colours() {
  for (Node& node : nodes_) {
    node.colours = 0;
  }
}

void LaneBodies::choose_scales(const Context& context) {
  double lightest = 0;
  std::uint32_t body = 0;
  for (const Member& member : members) {
    body = member.inverse_mass > lightest ? member.body : body;
    lightest = std::max(lightest, member.inverse_mass);
  }
  scales.length = 1 / leading_bit(context.bodies.thickness[body]);
  scales.spin = leading_bit(context.dt);
  scales.speed = scales.length * scales.spin;
  scales.impulse = leading_bit(lightest) * scales.speed;
  speed_unit_ = 1 / scales.speed;
  spin_unit_ = 1 / scales.spin;
}

void LaneBodies::load(const Context& context) {
  const Bodies& bodies = context.bodies;
  members.resize(nodes_.size());
  for (std::size_t index = 1; index < nodes_.size(); ++index) {
    const std::uint32_t body = nodes_[index].body;
    Member& member = members[index];
    member.before = bodies.motion(body);
    member.gain = context.gain_of(body);
    member.inverse_mass = bodies.inverse_mass(body);
    member.inverse_inertia = bodies.inverse_inertia(body);
    member.body = body;
    member.original = nodes_[index].original;
  }
  choose_scales(context);
  const std::size_t floats = Tasks::chunks(row_size * members.size(), float_lanes) * float_lanes;
  changes.assign(floats, 0);
  starts.resize(floats);
  gains.resize(floats);
  const V2 frame = members[1].before.velocity;
  const double per_mass = scales.speed / scales.impulse;
  const double area = 1 / (scales.length * scales.length);
  const auto put = [&](float* row, V2 velocity, double spin, float last) {
    row[0] = static_cast<float>(scales.speed * velocity.x);
    row[1] = static_cast<float>(scales.speed * velocity.y);
    row[2] = static_cast<float>(scales.spin * spin);
    row[3] = last;
  };
  for (std::size_t index = 1; index < members.size(); ++index) {
    const Member& member = members[index];
    const auto inverse_mass = static_cast<float>(per_mass * member.inverse_mass);
    const auto per_gyration =
        static_cast<float>(area * (bodies.mass[member.body] * member.inverse_inertia));
    put(&starts[row_size * index], member.before.velocity - frame, member.before.spin,
        std::sqrt(per_gyration));
    put(&gains[row_size * index], member.gain.velocity, member.gain.spin, inverse_mass);
    changes[row_size * index + 3] = inverse_mass;
  }
  for (Hub& hub : hubs_) {
    for (std::size_t copy = hub.original; copy != no_member; copy = nodes_[copy].next_copy) {
      ++hub.copies;
    }
    for (std::size_t copy = hub.original; copy != no_member; copy = nodes_[copy].next_copy) {
      changes[row_size * copy + 3] = gains[row_size * copy + 3] *= hub.copies;
    }
  }
}

void LaneBodies::impose(std::uint32_t member, const Motion& more) {
  const double per_gyration = starts[std::size_t{row_size} * member + 3];
  const std::array added{
      static_cast<float>(scales.speed * more.velocity.x),
      static_cast<float>(scales.speed * more.velocity.y),
      static_cast<float>(per_gyration != 0 ? scales.spin * more.spin / per_gyration : 0)};
  for (std::size_t copy = nodes_[member].original; copy != no_member;
       copy = nodes_[copy].next_copy) {
    for (std::size_t k = 0; k < added.size(); ++k) {
      changes[row_size * copy + k] += added[k];
      earlier_[row_size * copy + k] += added[k];
    }
  }
}

void LaneBodies::rewind() {
  for (std::size_t row = 0; row < changes.size(); row += row_size) {
    changes[row] = changes[row + 1] = changes[row + 2] = 0;
  }
}

void LaneBodies::carry_on(float momentum, bool simd) {
  if (momentum == 0) {
    earlier_ = changes;
    return;
  }
  CarryJob job{changes, earlier_.data(), momentum};
  carry_bodies(job, simd);
}

void LaneBodies::merge_hubs() {
  for (const Hub& hub : hubs_) {
    std::array<float, 3> sum{};
    for (std::size_t copy = hub.original; copy != no_member; copy = nodes_[copy].next_copy) {
      for (std::size_t k = 0; k < sum.size(); ++k) {
        sum[k] += changes[row_size * copy + k];
      }
    }
    for (float& each : sum) {
      each /= hub.copies;
    }
    for (std::size_t copy = hub.original; copy != no_member; copy = nodes_[copy].next_copy) {
      std::copy(sum.begin(), sum.end(), &changes[row_size * copy]);
    }
  }
}

}  // namespace invar2d::detail
