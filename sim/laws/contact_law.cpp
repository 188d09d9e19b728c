#include "laws/contact_law.hpp"

#include "laws/jams.hpp"
#include "laws/normals.hpp"

// Lengths count in the pair's thickness, impulses in their own size, and speeds in those that are
// at stake.

namespace invar2d::detail::laws {
namespace {

constexpr double corner_slop = 0.04;
/// The mean error that the solve of a crowd may leave.
constexpr double crowd_slop = 0.1;

/// What a set of impulses on one island has in common.
struct Company {
  Occasion occasion = Occasion::solve;
  std::size_t impulses = 0;
  bool jointed = false;
  bool crowded = false;
  bool fresh = true;      ///< none of their bodies has had an impact in this step
  bool may_lock = false;  ///< around a crushable body
  double unrest = 0;      ///< a speed that is slight beside what they change together
};

/// The solve of a crowd ends before every contact has its final speed. So what depends on those
/// speeds is judged by its mean, with the work of each contact as its weight.
struct CrowdMean {
  double error = 0;
  double weight = 0;
  double worst = 0;
  Clause clause = Clause::wrong_friction;
  Evidence evidence;
};

class ContactCheck {
 public:
  ContactCheck(Inquiry& inquiry, const Company& company, const Impulse& impulse, CrowdMean& mean)
      : inquiry_(inquiry),
        subject_(inquiry.subject),
        replay_(inquiry.replay),
        company_(company),
        mean_(mean),
        impulse_(impulse),
        contact_(*impulse.contact),
        a_(*replay_.find(impulse.exchange.a)),
        b_(*replay_.find(impulse.exchange.b)),
        normal_(contact_.normal),
        offset_(replay_.position_of(b_) + impulse.exchange.shift - replay_.position_of(a_)),
        push_(dot(impulse.exchange.impulse, normal_)),
        rub_(cross(normal_, impulse.exchange.impulse)),
        thickness_(thickness_between(subject_, side_a(), side_b())),
        blur_(
            blur_of(size_of(a_.now.position) + size_of(offset_) + subject_.bodies.radius[a_.body])),
        material_(declared_material(subject_, side_a(), side_b())),
        surface_{material_.restitution.value_or(0), material_.friction.value_or(0)},
        belt_(belt_slip(inquiry, impulse)) {}

  void run() {
    note(Clause::not_solid,
         are_solid(subject_, a_.body, b_.body) && !is_sensor(side_a()) && !is_sensor(side_b()) ? 0
                                                                                               : 1);
    check_cone();
    if (!(push_ > 1e-6 * slight_impulse())) {
      return;
    }
    find_centre_of_pressure();
    weight_ = push_ * (length(velocity(false)) + gain_in_a_step());
    mean_.weight += weight_;
    check_geometry();
    check_side(side_a(), a_, normal_);
    check_side(side_b(), b_, -normal_);
    check_slip();
    check_rolling();
    check_parting();
    check_timely();
  }

 private:
  void note(Clause clause, double value, double found = 0, double expected = 0) {
    inquiry_.findings.note(clause, value - 1e-9, {a_.body, b_.body, found, expected});
  }

  void note_of_speeds(Clause clause, double value, double found, double expected = 0) {
    if (!company_.crowded) {
      note(clause, value, found, expected);
    } else if (const double error = weight_ * std::min(value, 1.0); error > 0) {
      mean_.error += error;
      if (error > mean_.worst) {
        mean_ = {mean_.error, mean_.weight, error, clause, {a_.body, b_.body, found, expected}};
      }
    }
  }

  [[nodiscard]] Side side_a() const { return {a_.body, contact_.part_a}; }
  [[nodiscard]] Side side_b() const { return {b_.body, contact_.part_b}; }
  [[nodiscard]] bool is_sensor(Side side) const {
    return side.part != 0 && side.body != tiles_slot &&
           subject_.catalog->entries[side.body].shape.parts()[side.part - 1].sensor;
  }
  /// The radius of its round surfaces.
  [[nodiscard]] double roundness_of(Side side) const {
    if (side.body < first_body_slot) {
      return 0;
    }
    const Shape& shape = declared_shape(subject_, side);
    return shape.is_circle() ? shape.radius() : shape.rounding();
  }

  [[nodiscard]] V2 arm_to(const ContactPoint& point) const {
    return point.reach_a * normal_ - point.lever_a * perp(normal_);
  }
  [[nodiscard]] bool is_polygon(const Track& track) const {
    return subject_.bodies.has(track.body, flag::polygon);
  }

  /// At the centre of pressure. A solve is for the motions of the two drifts around it, and
  /// settling for that of its own drift.
  [[nodiscard]] V2 velocity(bool after) const {
    const Occasion occasion = company_.occasion;
    const double gains = occasion != Occasion::solve ? 0 : after ? 1 : -1;
    const double lag =
        occasion == Occasion::settling || occasion == Occasion::last_resort ? replay_.lag() : 0;
    const auto motion = [&](const Track& track) {
      return (after ? track.now.motion : track.before) + gains * replay_.half_gain(track) -
             lag * track.acceleration;
    };
    return relative_velocity(motion(a_), arm_, motion(b_), arm_ - offset_) + belt_ * perp(normal_);
  }

  /// An impulse that gives the lighter body this speed is too slight to judge.
  [[nodiscard]] double slight_speed() const {
    return 1e-3 * thickness_ / subject_.def.dt + company_.unrest;
  }
  [[nodiscard]] double slight_impulse() const {
    return slight_speed() / (a_.inverse_mass + b_.inverse_mass);
  }

  /// What the forces add to the relative speed in a step, with those of turning. A force that holds
  /// up a weight counts beside it.
  [[nodiscard]] double gain_in_a_step() const {
    const V2 gravity{subject_.def.gravity.x(), subject_.def.gravity.y()};
    double gain = 0;
    for (const Track* track : {&a_, &b_}) {
      const Motion half = replay_.half_gain(*track);
      const bool falls = track->is_dynamic() && gravity != V2{};
      const double scale = falls ? subject_.bodies.gravity_scale[track->body] : 0;
      const V2 fall = (0.5 * replay_.substep() * scale) * gravity;
      gain += length(fall) + length(half.velocity - fall) +
              std::abs(half.spin) * subject_.bodies.radius[track->body];
    }
    return 2 * gain * subject_.def.dt / replay_.substep();
  }

  /// Bodies that turn, or roll round each other, follow a chord of the true arc. It leaves the
  /// tangent at up to this speed.
  [[nodiscard]] double chord_speed() const {
    const V2 passing = b_.before.velocity - a_.before.velocity;
    double acceleration = 0;
    double spins = 0;
    for (const Track* track : {&a_, &b_}) {
      const double spin = std::abs(track->before.spin) + std::abs(replay_.half_gain(*track).spin);
      const double reach = length(track == &a_ ? arm_ : arm_ - offset_) + thickness_;
      spins += is_polygon(*track) ? spin : 0;
      acceleration += is_polygon(*track) ? spin * spin * reach : 0;
    }
    acceleration += 2 * spins * length(passing);
    if (b_.body >= first_body_slot && !is_polygon(a_) && !is_polygon(b_)) {
      acceleration += dot(passing, passing) / length(offset_);
    } else if (const double radii = roundness_of(side_a()) + roundness_of(side_b());
               radii > 0 && subject_.bodies.either_uses(a_.body, b_.body,
                                                        feature::skinned | feature::compound)) {
      const double slip = length(passing) + spins * (length(arm_) + length(arm_ - offset_));
      acceleration += slip * slip / radii;
    }
    return acceleration * replay_.substep();
  }

  /// J_n ≥ 0, and |J_t| ≤ μ·J_n.
  void check_cone() {
    const double size = std::abs(push_) + std::abs(rub_) + slight_impulse();
    note(Clause::pulls, -push_ / size, -push_);
    note(Clause::outside_cone, (std::abs(rub_) - surface_.friction * std::abs(push_)) / size,
         std::abs(rub_ / push_), surface_.friction);
  }

  /// Both torques are those of the one impulse, on a line through the face of contact.
  void find_centre_of_pressure() {
    const Exchange& exchange = impulse_.exchange;
    const auto& [first, second] = contact_.points;
    const double reach = 0.5 * (first.reach_a + second.reach_a);
    const double lever = -(exchange.torque_a + impulse_.rolling + rub_ * reach) / push_;
    const double on_face =
        std::clamp(lever, std::min(first.lever_a, second.lever_a) - impulse_.spread,
                   std::max(first.lever_a, second.lever_a) + impulse_.spread);
    arm_ = reach * normal_ - on_face * perp(normal_);
    const double size = push_ + std::abs(rub_) + slight_impulse();
    double miss =
        std::abs(lever - on_face) * push_ - std::abs(rub_ * (first.reach_a - second.reach_a));
    if (subject_.bodies.has(b_.body, flag::moves)) {
      miss += std::abs(exchange.torque_a + exchange.torque_b + cross(offset_, exchange.impulse));
    }
    note(Clause::wrong_lever, (miss / size - blur_) / thickness_, miss / size);
  }

  /// A line has no inside, so a point that has sunk past it shows only by its side.
  [[nodiscard]] double height_over(std::uint32_t body, const Nearest& nearest, V2 outward) const {
    const bool is_past =
        subject_.bodies.uses(body, feature::lines) && dot(nearest.normal, outward) < 0;
    return is_past ? -std::abs(nearest.distance) : nearest.distance;
  }

  /// Each point lies on both surfaces, to within their overlap or gap. The normal is one of theirs.
  void check_geometry() {
    const bool is_plain_tile =
        b_.body == tiles_slot && declared_one_way(subject_, side_b(), a_.body) == V2{};
    const Solid solid_a = inquiry_.solid_of(a_.body, contact_.part_a);
    const Solid solid_b = inquiry_.solid_of(b_.body, is_plain_tile ? 0 : contact_.part_b);
    const V2 origin_b = b_.body >= first_body_slot ? offset_ : -replay_.position_of(a_);
    const PlacedSolid a{solid_a, {{}, replay_.turn_of(a_)}};
    const PlacedSolid b{solid_b, {origin_b, replay_.turn_of(b_)}};
    const bool discs = solid_a.is_disc() && solid_b.is_disc();
    // What lies deep has no one point or normal, and is for the law of penetration.
    if (contact_.depth() > (discs ? 1 : 0.2) * thickness_) {
      return;
    }
    const double slop = 0.005 * thickness_ + blur_;
    double least_gap = endless;
    double normal_error = endless;
    for (const ContactPoint& point : std::span(contact_.points).first(contact_.count)) {
      const V2 at = arm_to(point);
      const double room = std::max(std::abs(point.depth), std::abs(contact_.depth())) + slop;
      const Nearest on_a = a.nearest(at, room + thickness_);
      const Nearest on_b = b.nearest(at, room + thickness_);
      const double from_a = on_a.distance;
      const double from_b = on_b.distance;
      // In a hollow, a point on one side may have sunk into the other.
      const auto sunk_into = [](const Solid& solid, double distance) {
        return solid.is_convex() ? 0 : std::max(-distance, 0.0);
      };
      const double sunk_a = sunk_into(solid_a, from_a);
      const double sunk_b = sunk_into(solid_b, from_b);
      const double off = std::max(std::abs(from_a) - sunk_a, std::abs(from_b) - sunk_b);
      note(Clause::off_the_shapes, (off - room) / thickness_ - corner_slop, off);
      // Near a corner the point may be a little off, and its own depth is the better measure.
      const double gap = height_over(a_.body, on_a, normal_) + height_over(b_.body, on_b, -normal_);
      least_gap =
          std::min(least_gap, std::clamp(-point.depth, gap - corner_slop * thickness_, gap));

      const auto [face_a, fan_a] = normal_errors(a, at, normal_, room, sunk_a);
      const auto [face_b, fan_b] = normal_errors(b, at, -normal_, room, sunk_b);
      const bool has_disc = solid_a.is_disc() || solid_b.is_disc();
      const double error = std::max(fan_a, fan_b);
      normal_error = std::min({normal_error, error, has_disc ? error : std::min(face_a, face_b)});
    }
    note(Clause::wrong_normal, normal_error - blur_ / thickness_, normal_error);

    check_gap(least_gap);
  }

  /// What is one-way pushes only toward its stopping side, and nothing that lies deep in it.
  void check_side(Side side, const Track& track, V2 outward) {
    const V2 own = declared_one_way(subject_, side, side.body == a_.body ? b_.body : a_.body);
    if (own == V2{}) {
      return;
    }
    const double facing = dot(outward, rotate(rotation_of(replay_.pose_of(track).angle), own));
    const bool is_crushed = subject_.bodies.is(a_.body, status::crushed) ||
                            subject_.bodies.is(b_.body, status::crushed);
    // The engine turns a disc only at the ends of a drift.
    const double stale = is_polygon(track) ? 0 : std::abs(track.before.spin) * replay_.substep();
    note(Clause::wrong_side,
         std::max(0.45 - facing - stale, is_crushed ? 0 : contact_.depth() / thickness_ - 0.6));
  }

  /// |T| ≤ c·r·J_n, and while a disc rolls on, T is all of that against it.
  void check_rolling() {
    const double resistance = surface_.friction > 0 ? material_.rolling_resistance.value_or(0) : 0;
    if (resistance == 0 && impulse_.rolling == 0) {
      return;
    }
    double widest = 0;
    double narrowest = endless;
    double least_disc = endless;
    for (const Side side : {side_a(), side_b()}) {
      if (const double radius = roundness_of(side);
          radius > 0 && subject_.bodies.is_dynamic(side.body)) {
        widest = std::max(widest, radius);
        narrowest = std::min(narrowest, radius);
        least_disc =
            std::min(least_disc, declared_shape(subject_, side).is_circle() ? radius : endless);
      }
    }
    // A rounded shape may touch with a flat side, but a disc's radius always counts.
    widest = std::min(widest, least_disc);
    const double size =
        (push_ * std::max(resistance, 0.01) + slight_impulse()) * std::max(widest, thickness_);
    note(Clause::wrong_rolling, (std::abs(impulse_.rolling) - resistance * widest * push_) / size,
         std::abs(impulse_.rolling) / push_, resistance * widest);
    if (company_.occasion != Occasion::solve || least_disc == endless ||
        a_.inverse_inertia + b_.inverse_inertia == 0) {
      return;
    }
    const double spin =
        (b_.now.motion + replay_.half_gain(b_)).spin - (a_.now.motion + replay_.half_gain(a_)).spin;
    const double speed = std::abs(spin) * narrowest - slight_speed();
    const double against = spin > 0 ? -impulse_.rolling : impulse_.rolling;
    if (speed > 0) {
      const double missing = resistance * narrowest * (push_ - 0.1 * slight_impulse()) - against;
      note_of_speeds(Clause::wrong_rolling, missing / size * speed / (speed + gain_in_a_step()),
                     against / push_, resistance * narrowest);
    }
  }

  /// A gap carries a push only if the pair closes it: in a substep at the speed that the push
  /// leaves or, for an impact in a crowd, within a step at the speed that it had.
  void check_gap(double least_gap) {
    const auto sweep_of = [&](const Track& track) {
      return is_polygon(track) ? std::abs(track.before.spin) * subject_.bodies.radius[track.body]
                               : 0;
    };
    const bool strikes = company_.occasion <= Occasion::impacts;
    const double closing = std::max(-dot(velocity(!strikes), normal_), 0.0) + chord_speed() +
                           slight_speed() +
                           (strikes ? sweep_of(a_) + sweep_of(b_) + gain_in_a_step() : 0);
    const double allowed = blur_ + (strikes ? 0.03 * thickness_ + subject_.def.dt * closing
                                            : replay_.substep() * closing);
    note_of_speeds(Clause::across_a_gap, (least_gap - allowed) / thickness_, least_gap);
  }

  /// While a contact slips, J_t = −μ·J_n·sign(slip). In an impact that holds if it slips the same
  /// way throughout.
  void check_slip() {
    const double before = cross(normal_, velocity(false));
    const double after = cross(normal_, velocity(true));
    double slip = std::abs(after);
    if (company_.occasion == Occasion::impact || company_.occasion == Occasion::impacts) {
      slip = before * after > 0 && !drifts_under_springs() ? std::min(slip, std::abs(before)) : 0;
      // A couple on a flat face, and the phases of an impact at many points, change the slip too.
      const bool plain = company_.impulses == 1 && contact_.count == 1 && impulse_.spread == 0;
      const V2 arm_b = arm_ - offset_;
      const double give = a_.inverse_mass + b_.inverse_mass + a_.inverse_inertia * dot(arm_, arm_) +
                          b_.inverse_inertia * dot(arm_b, arm_b);
      slip -= plain ? 0 : std::max(length(velocity(true) - velocity(false)), give * std::abs(rub_));
    }
    slip -= chord_speed() + slight_speed();
    if (!(slip > 0 && surface_.friction > 0)) {
      return;
    }
    const double against = after > 0 ? -rub_ : rub_;
    const double due = company_.may_lock ? 0 : surface_.friction * push_;
    const double missing = (due - against - 0.1 * slight_impulse()) / (push_ + slight_impulse());
    const double at_stake = length(velocity(false)) + gain_in_a_step();
    note_of_speeds(Clause::wrong_friction, missing * slip / (slip + 0.1 * at_stake),
                   against / push_, surface_.friction);
  }

  /// A lone impact has u⁺ = −e·u⁻, but for what friction's own lever adds to u⁺. A contact that
  /// stops its pair leaves it no speed to part with, and does so only if no bounce is due.
  void check_parting() {
    const double approach = -dot(velocity(false), normal_);
    const double parting = dot(velocity(true), normal_);
    const double noise = 1e-9 * (size_of(a_.before.velocity) + size_of(b_.before.velocity));
    if (company_.occasion == Occasion::impact && !drifts_under_springs() &&
        !(company_.jointed && rub_ != 0)) {
      double coupling = 0;
      for (const Track* track : {&a_, &b_}) {
        const V2 arm = track == &a_ ? arm_ : arm_ - offset_;
        const double width =
            contact_.points[1].lever_a - contact_.points[0].lever_a + impulse_.spread;
        coupling += track->inverse_inertia * std::abs(dot(arm, normal_)) *
                    (std::abs(cross(arm, normal_)) + width);
      }
      // Friction that turns back within the impact has pushed both ways.
      const bool slips_on = cross(normal_, velocity(false)) * cross(normal_, velocity(true)) > 0 &&
                            contact_.count == 1 && impulse_.spread == 0 &&
                            std::abs(rub_) > (1 - 1e-9) * surface_.friction * push_;
      // A sleeper that is hit after the step's forces has missed them.
      const bool wakes_late =
          subject_.def.sleep && replay_.phase() == Phase::second_drift &&
          (b_.is_dynamic() ? a_.acceleration != b_.acceleration : a_.acceleration == Motion{});
      const double allowed = noise + (slips_on ? 0 : 2 * coupling * surface_.friction * push_) +
                             (company_.jointed ? chord_speed() + gain_in_a_step() +
                                                     (1 + surface_.restitution) * slight_speed()
                                               : 0) +
                             (wakes_late ? gain_in_a_step() : 0);
      note(Clause::wrong_bounce,
           (std::abs(parting - surface_.restitution * approach) - allowed) /
               (approach + slight_speed()),
           parting / approach, surface_.restitution);
    }
    if (company_.occasion != Occasion::solve && company_.occasion != Occasion::settling) {
      return;
    }
    const double allowed = noise + chord_speed() + slight_speed();
    if (company_.occasion == Occasion::solve) {
      note_of_speeds(Clause::throws_apart,
                     (parting - allowed) / (std::abs(approach) + gain_in_a_step() + allowed),
                     parting);
    }
    const bool is_plain =
        company_.impulses == 1 || (company_.occasion == Occasion::settling && !company_.jointed);
    if (is_plain && company_.fresh && !drifts_under_springs() &&
        approach > 4 * (gain_in_a_step() + allowed)) {
      note(Clause::wrong_bounce, surface_.restitution - std::max(parting, 0.0) / approach,
           std::max(parting, 0.0) / approach, surface_.restitution);
    }
  }

  /// A body that flies at something fixed meets it before it has sunk far.
  void check_timely() {
    if (company_.impulses == 1 && company_.fresh && !subject_.bodies.has(b_.body, flag::moves)) {
      const double way = -dot(velocity(false), normal_) *
                         std::min(replay_.pose_of(a_).time, 0.5 * replay_.substep());
      const double sunk = std::min(contact_.depth(), way);
      note(Clause::met_late, sunk / thickness_, sunk, thickness_);
    }
  }

  /// Then an impact is for velocities that hold a share of a kick, which is told only later.
  [[nodiscard]] bool drifts_under_springs() const {
    return replay_.phase() != Phase::middle &&
           (subject_.def.attraction || is_sprung(a_) || is_sprung(b_));
  }

  [[nodiscard]] bool is_sprung(const Track& track) const {
    bool found = false;
    subject_.joint_graph.for_each_joint(
        track.body, [&](std::uint32_t /*joint*/) { found = subject_.joint_graph.springs() > 0; });
    return found;
  }

  Inquiry& inquiry_;
  const Subject& subject_;
  const Replay& replay_;
  const Company& company_;
  CrowdMean& mean_;
  const Impulse& impulse_;
  const Contact& contact_;
  const Track& a_;
  const Track& b_;
  V2 normal_;
  V2 offset_;    ///< from a's centroid to b's
  double push_;  ///< on b, along the normal
  double rub_;   ///< and across it
  double thickness_;
  double blur_;
  Material material_;
  Surface surface_;
  double belt_;
  V2 arm_;  ///< from a's centroid to the centre of pressure
  double weight_ = 0;
};

Company company_of(const Replay& replay, Occasion occasion, std::span<const Impulse> impulses) {
  constexpr std::size_t few_contacts = 16;
  Company company{occasion, impulses.size()};
  std::size_t contacts = 0;
  double unspent = 0;
  const auto first = std::ranges::find(impulses, Cause::contact, &Impulse::cause);
  const double blow = first != impulses.end() ? length(first->exchange.impulse) : endless;
  for (const Impulse& impulse : impulses) {
    const Exchange& exchange = impulse.exchange;
    const Track& a = *replay.find(exchange.a);
    const Track& b = *replay.find(exchange.b);
    contacts += impulse.cause == Cause::contact ? 1 : 0;
    company.fresh = company.fresh && !a.struck && !b.struck;
    company.unrest = std::max({company.unrest, size_of(a.now.motion.velocity - a.before.velocity),
                               size_of(b.now.motion.velocity - b.before.velocity)});
    // An impact leaves out the motion that the joints are about to stop, which a taut chain levers.
    const bool holds = impulse.cause >= Cause::hold && impulse.cause <= Cause::limit;
    if (occasion == Occasion::impact && holds) {
      const V2 passing = b.before.velocity - a.before.velocity;
      unspent += std::abs(dot(exchange.impulse, passing) + exchange.torque_a * a.before.spin +
                          exchange.torque_b * b.before.spin) /
                 (exchange.impulse != V2{} ? std::min(length(exchange.impulse), blow) : blow);
    }
  }
  company.jointed = contacts < impulses.size();
  company.crowded = contacts > few_contacts;
  company.unrest = (impulses.size() > 1 ? 0.01 * company.unrest : 0) + unspent;
  return company;
}

}  // namespace

double belt_slip(const Inquiry& inquiry, const Impulse& impulse) {
  double slip = 0;
  for (const std::uint32_t body : {impulse.exchange.a, impulse.exchange.b}) {
    const Vec2* belt =
        inquiry.has_conveyors ? &inquiry.subject.catalog->traits(body).surface_velocity : nullptr;
    if (belt != nullptr && (belt->x() != 0 || belt->y() != 0)) {
      const Rotation turn = rotation_of(inquiry.replay.pose_of(*inquiry.replay.find(body)).angle);
      const double along =
          dot(unrotate(turn, perp(impulse.contact->normal)), {belt->x(), belt->y()});
      slip += body == impulse.exchange.b ? along : -along;
    }
  }
  return slip;
}

/// Some point that it opens must still be closed, as nothing else could be pushing.
void check_push(Inquiry& inquiry, std::span<Contact* const> contacts,
                std::span<const Correction> corrections, std::vector<Motion>& scratch) {
  const Replay& replay = inquiry.replay;
  const auto shift_of = [&](std::uint32_t body) {
    const Track* track = replay.find(body);
    return track != nullptr ? scratch[replay.index_of(*track)] : Motion{};
  };
  scratch.resize(std::max(scratch.size(), inquiry.replay.tracks().size()));
  for (const Correction& correction : corrections) {
    scratch[replay.index_of(*replay.find(correction.body))] = correction.by;
  }
  double least_share = endless;
  Evidence evidence;
  for (const Contact* contact : contacts) {
    const Motion a = shift_of(contact->a);
    const Motion b = shift_of(contact->b);
    for (const ContactPoint& point : std::span(contact->points).first(contact->count)) {
      const double opening = dot(b.velocity - a.velocity, contact->normal) +
                             b.spin * point.lever_b - a.spin * point.lever_a;
      const double beyond_rounding = opening - 1e-9 * contact->thickness;
      if (opening > 0 && point.depth > 0 && beyond_rounding < least_share * point.depth) {
        least_share = beyond_rounding / point.depth;
        evidence = {contact->a, contact->b, opening, point.depth};
      }
    }
  }
  for (const Correction& correction : corrections) {
    scratch[replay.index_of(*replay.find(correction.body))] = {};
  }
  if (least_share != endless) {
    inquiry.findings.note(Clause::pushed_too_far, least_share - 1, evidence);
  }
}

void check_contacts(Inquiry& inquiry, Occasion occasion, std::span<const Impulse> impulses) {
  Company company = company_of(inquiry.replay, occasion, impulses);
  company.may_lock = !company.crowded && corners_a_crushable_body(inquiry, impulses);
  CrowdMean mean;
  for (const Impulse& impulse : impulses) {
    if (impulse.cause == Cause::contact) {
      ContactCheck(inquiry, company, impulse, mean).run();
    }
  }
  if (mean.error > 0) {
    inquiry.findings.note(mean.clause, mean.error / mean.weight - crowd_slop, mean.evidence);
  }
}

}  // namespace invar2d::detail::laws
