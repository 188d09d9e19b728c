#include "laws/inspector.hpp"

#include "laws/causes.hpp"
#include "laws/contact_law.hpp"
#include "laws/free_flight.hpp"
#include "laws/jams.hpp"
#include "laws/joint_law.hpp"
#include "laws/mass_law.hpp"
#include "laws/motion_law.hpp"
#include "math/convert.hpp"

namespace invar2d::detail::laws {
namespace {

/// `LawMode::automatic` checks all of a world of up to so many bodies.
constexpr std::uint32_t small_world = 256;

/// No body has this status.
constexpr std::uint8_t not_weighed = 0xff;

constexpr Law law_at(std::size_t index) { return static_cast<Law>(index); }

/// What the end of a track is held to.
[[gnu::always_inline]] inline void prefetch_end_of(const Inquiry& inquiry, std::uint32_t body) {
  const Bodies& bodies = inquiry.subject.bodies;
  inquiry.witnessed.prefetch(body);
  prefetch_line(&bodies.x[body]);
  prefetch_line(&bodies.y[body]);
  prefetch_line(&bodies.angle[body]);
  prefetch_line(&bodies.velocity_x[body]);
  prefetch_line(&bodies.velocity_y[body]);
  prefetch_line(&bodies.spin[body]);
  prefetch_line(&bodies.mass[body]);
  prefetch_line(&bodies.inertia[body]);
  prefetch_line(&bodies.radius[body]);
  prefetch_line(&bodies.thickness[body]);
  prefetch_line(&bodies.status[body]);
}

}  // namespace

void Inspector::restart() {
  const Subject& subject = inquiry_.subject;
  const Bodies& bodies = subject.bodies;
  LawMemory& memory = subject.memory;
  inquiry_.findings.clear();
  impulses.clear();
  loads.clear();
  corrections.clear();
  kicked_.clear();
  overlaps_.restart();
  const TileMap* tiles = subject.def.tiles.get();
  surfaced_.clear();
  inquiry_.has_one_way_tiles =
      tiles != nullptr && std::ranges::any_of(tiles->kinds, [](const TileKind& kind) {
        return as_v2(kind.one_way) != V2{};
      });

  inquiry_.witnessed = {.half_step = 0.5 * subject.def.dt};
  inquiry_.witnessed.resize(bodies.padded_count());
  is_placed_.assign(bodies.count, 0);
  for (const std::uint32_t body : memory.placed) {
    is_placed_[body] = 1;
  }
  const bool was_watched = !memory.energies.empty();
  memory.energies.resize(bodies.count);
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    take_state(body);
    if (!was_watched) {
      note_placed(body);
    }
  }
  energy_.forget_attraction();
}

Condition Inspector::begin_deed(std::uint32_t body) {
  check_untouched(inquiry_, body);
  return condition_of(inquiry_.subject, body);
}

void Inspector::end_deed(std::uint32_t body, const Condition& before,
                         const std::optional<Deed>& deed) {
  if (deed) {
    check_deed(inquiry_, body, before, *deed);
  }
  take_state(body);
}

void Inspector::take_state(std::uint32_t body) {
  const Subject& subject = inquiry_.subject;
  Witnessed& copy = inquiry_.witnessed;
  copy.copy_motion(subject.bodies, body);
  energy_.forget_attraction();
  const bool dynamic = subject.bodies.is_dynamic(body);
  if (subject.bodies.has(body, flag::moves)) {
    copy.admit_thickness(subject.bodies, body);
    copy.longest_lever = std::max(copy.longest_lever, subject.bodies.lever[body]);
  }

  if (subject.bodies.has(body, flag::alive)) {
    const Traits& traits = subject.catalog->traits(body);
    if (as_v2(traits.surface_velocity) != V2{} || as_v2(traits.one_way) != V2{}) {
      surfaced_.insert(body);
    }
    inquiry_.has_kinematic = inquiry_.has_kinematic || subject.bodies.has(body, flag::kinematic);
  }
  overlaps_.note_reshaped(body);
  if (body < weighed_.size()) {
    weighed_[body] = not_weighed;
  }
  copy.weight[body] = dynamic ? subject.bodies.gravity_scale[body] : 0;
  const double damping = dynamic ? subject.catalog->traits(body).damping : 0;
  const double spin_damping = dynamic ? subject.catalog->traits(body).spin_damping : 0;
  if (damping + spin_damping > 0 || !copy.velocity_kept.empty()) {
    copy.velocity_kept.resize(copy.weight.size(), 1);
    copy.spin_kept.resize(copy.weight.size(), 1);
    copy.velocity_kept[body] = 1 / (1 + damping * subject.def.dt);
    copy.spin_kept[body] = 1 / (1 + spin_damping * subject.def.dt);
  }
}

void Inspector::note_birth(std::uint32_t body) {
  const Subject& subject = inquiry_.subject;
  inquiry_.witnessed.resize(subject.bodies.padded_count());
  is_placed_.resize(subject.bodies.count);
  subject.memory.energies.resize(subject.bodies.count);
  subject.memory.energies[body] = {};
  take_state(body);
  note_placed(body);
  masses_.check(inquiry_, body);
}

void Inspector::note_placed(std::uint32_t body) {
  if (body >= first_body_slot && std::exchange(is_placed_[body], 1) == 0) {
    inquiry_.subject.memory.placed.push_back(body);
  }
}

void Inspector::note_unjoined(std::uint32_t joint) {
  const Joint& gone = inquiry_.subject.joints[joint];
  note_placed(inquiry_.subject.bodies.is_dynamic(gone.a) ? gone.a : gone.b);
}

void Inspector::check_declared(std::uint32_t body, const BodyDef& def) {
  check_declared_mass(inquiry_, body, def);
  check_spawn(inquiry_, body, def);
}

void Inspector::check_declared(std::uint32_t joint, const JointDef& def) {
  check_declared_joint(inquiry_, joint, def);
  if (is_open(inquiry_.subject, inquiry_.subject.joints[joint])) {
    inquiry_.subject.memory.open_joints.push_back(joint);
  }
}

void Inspector::check_declared(std::uint32_t joint, const JointChange& change) {
  check_declared_joint(inquiry_, joint, change);
}

void Inspector::note_change(std::uint32_t body, const BodyDef& def, bool retyped,
                            bool otherwise_solid) {
  if (retyped) {
    inquiry_.subject.memory.energies[body] = {};
  }
  if (otherwise_solid) {
    note_placed(body);
  }
  masses_.check(inquiry_, body);
  check_declared_mass(inquiry_, body, def);
  check_spawn(inquiry_, body, def, condition_of(inquiry_.subject, body).next);
}

void Inspector::check_split(std::span<const BodyId> fragments, const Condition& parent,
                            const std::optional<Line>& cut, const Shape* freed) {
  check_fragments(inquiry_, fragments, parent, cut);
  if (freed != nullptr) {
    check_freed_parts(inquiry_, fragments, parent.moment, *freed);
  }
}

void Inspector::excuse_open_joints() {
  const Subject& subject = inquiry_.subject;
  std::vector<std::uint32_t>& open = subject.memory.open_joints;
  for (const std::uint32_t body : subject.memory.placed) {
    subject.joint_graph.for_each_joint(body, [&](std::uint32_t joint) { open.push_back(joint); });
  }
  for (const std::uint32_t slot : open) {
    if (const Joint& joint = subject.joints[slot]; is_open(subject, joint)) {
      inquiry_.excused.push_back(subject.bodies.is_dynamic(joint.a) ? joint.a : joint.b);
    }
  }
  if (subject.joint_graph.breakables() > 0) {
    first_findings_ = inquiry_.findings;
    first_open_joints_ = open;
  }
  open.clear();
}

/// What chooses the short cuts must be as a restore would find it, with no trace of what is gone.
void Inspector::survey() {
  const Subject& subject = inquiry_.subject;
  inquiry_.witnessed.renew_thinnest(subject.bodies);
  inquiry_.has_conveyors = inquiry_.has_one_way_bodies = false;
  for (auto each = surfaced_.begin(); each != surfaced_.end();) {
    const Traits* traits =
        subject.bodies.has(*each, flag::alive) ? &subject.catalog->traits(*each) : nullptr;
    const bool conveys = traits != nullptr && as_v2(traits->surface_velocity) != V2{};
    const bool is_one_way = traits != nullptr && as_v2(traits->one_way) != V2{};
    inquiry_.has_conveyors = inquiry_.has_conveyors || conveys;
    inquiry_.has_one_way_bodies = inquiry_.has_one_way_bodies || is_one_way;
    each = conveys || is_one_way ? std::next(each) : surfaced_.erase(each);
  }
}

void Inspector::begin_step() {
  const Subject& subject = inquiry_.subject;
  survey();
  const std::size_t bodies =
      subject.bodies.count - first_body_slot - subject.bodies.free_slots.size();
  inquiry_.checks_all = mode_ == LawMode::all || bodies <= small_world;
  inquiry_.turn = static_cast<std::uint32_t>(subject.steps % sampling_period);
  takes_sums = !inquiry_.samples(0);
  may_fold_ = false;
  loads_.begin_step(inquiry_);
  folding_.begin_step();
  inquiry_.replay.clear();
  inquiry_.excused.clear();
  inquiry_.squeezed.clear();
  inquiry_.crushing.clear();
  excuse_open_joints();
  open_excuses_ = inquiry_.excused.size();
  overlaps_.excuse_placed();
  for (const std::uint32_t body : subject.memory.placed) {
    is_placed_[body] = 0;
  }
  subject.memory.placed.clear();
  energy_.begin_step();
}

void Inspector::abandon_step(std::span<const JointBreak> overloads) {
  inquiry_.findings = first_findings_;
  folding_.undo();
  for (const JointBreak& overload : overloads) {
    loads_.check_broken(inquiry_, overload.joint.index);
  }
  inquiry_.subject.memory.open_joints = first_open_joints_;
}

void Inspector::save_checkpoint() {
  saved_ = inquiry_.findings;
  saved_loads_ = loads_;
  inquiry_.replay.save_checkpoint();
  energy_.save_checkpoint();
}

void Inspector::return_to_checkpoint() {
  inquiry_.findings = saved_;
  inquiry_.squeezed.clear();
  inquiry_.crushing.clear();
  folding_.undo();
  loads_ = saved_loads_;
  inquiry_.replay.return_to_checkpoint();
  energy_.return_to_checkpoint();
}

/// Gravity spares a sleeper. Few bodies wake or fall asleep in a step, so runs of them are passed
/// over.
void Inspector::weigh_sleepers() {
  constexpr std::uint32_t run = 64;
  const Bodies& bodies = inquiry_.subject.bodies;
  weighed_.resize(bodies.count, not_weighed);
  for (std::uint32_t first = 0; first < bodies.count; first += run) {
    const std::uint32_t end = std::min(first + run, bodies.count);
    if (std::equal(weighed_.begin() + first, weighed_.begin() + end,
                   bodies.status.begin() + first)) {
      continue;
    }
    for (std::uint32_t body = first; body < end; ++body) {
      const bool falls = bodies.is_dynamic(body) && !bodies.is(body, status::asleep);
      inquiry_.witnessed.weight[body] = falls ? bodies.gravity_scale[body] : 0;
      weighed_[body] = bodies.status[body];
    }
  }
}

/// Free flight knows of no force but gravity, the law of energy finds an excuse by its track, and
/// that of penetration needs the true paths of the pairs that it watches.
void Inspector::track_the_unusual() {
  const Subject& subject = inquiry_.subject;
  for (const AppliedForce& applied : subject.forces) {
    if (subject.bodies.is_dynamic(applied.body)) {
      inquiry_.replay.track(applied.body);
    }
  }
  if (inquiry_.checks_all) {
    return;
  }
  inquiry_.witnessed.stream_all_in(2 * subject.memory.overlaps.size());
  for (const std::uint32_t body : inquiry_.excused) {
    inquiry_.replay.track(body);
  }
  for (const WatchedOverlap& watched : subject.memory.overlaps) {
    for (const std::uint32_t body : {watched.a, watched.b}) {
      if (subject.bodies.is_dynamic(body) && !subject.bodies.is(body, status::asleep)) {
        inquiry_.replay.track(body);
      }
    }
  }
}

void Inspector::enter(Phase phase, double start, double length, bool of_world) {
  Replay& replay = inquiry_.replay;
  const Subject& subject = inquiry_.subject;
  follow_lone_impacts();
  replay.enter(phase, start, length);
  const bool gives_forces = phase == Phase::middle && of_world;
  if (gives_forces && subject.def.sleep) {
    replay.note_forces_given();
    weigh_sleepers();
  }
  if (gives_forces) {
    track_the_unusual();
  }
  may_fold_ =
      gives_forces && length == subject.def.dt && !inquiry_.checks_all && !inquiry_.has_conveyors;
  for (const std::uint32_t body : kicked_) {
    if (Track& track = replay.track(body); track.kick != Motion{}) {
      energy_.note_numerical(track, replay.finish_kick(track));
    }
  }
  kicked_.clear();
}

/// A lone contact is in the sample by its body. Many are judged together, so they wait for one
/// turn.
bool Inspector::samples(std::span<const Impulse> told) const {
  return inquiry_.samples(told.size() == 1 ? told.front().exchange.a : 0);
}

void Inspector::check_impulses(Occasion occasion, std::span<const Impulse> told, bool crushes) {
  if (!inquiry_.has_sample() && !loads_.listens()) {
    return;
  }
  const auto is_contact = [](const Impulse& impulse) { return impulse.cause == Cause::contact; };
  if (!crushes && samples(told) && std::ranges::any_of(told, is_contact)) {
    check_contacts(inquiry_, occasion, told);
  }
  for (const Impulse& impulse : told) {
    if (impulse.cause == Cause::contact || impulse.cause >= Cause::numerical) {
      continue;
    }
    if (loads_.listens() && impulse.cause != Cause::attraction) {
      loads_.hear(inquiry_, impulse);
    }
    if (impulse.cause < Cause::damper) {
      if (!takes_sums && !crushes) {
        check_joint_impulse(inquiry_, occasion, impulse);
      }
    } else if (inquiry_.samples(impulse.cause == Cause::attraction ? impulse.exchange.b
                                                                   : impulse.joint)) {
      check_force(inquiry_, impulse);
    }
  }
}

void Inspector::follow(Occasion occasion, double lag, std::span<const Impulse> told,
                       std::span<const Correction> moved, const FoldedSolve& folded, bool is_jam) {
  Replay& replay = inquiry_.replay;
  const Bodies& bodies = inquiry_.subject.bodies;
  // Tracks that are made in the order of their slots read and write each column in one pass.
  if (!inquiry_.checks_all && told.size() > bodies.count) {
    for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
      if (bodies.is_dynamic(body) && !bodies.is(body, status::asleep)) {
        replay.track(body);
      }
    }
  }
  replay.apply(occasion, lag, told);

  const bool crushes = told.size() > 1 && note_jam(inquiry_, told);
  check_impulses(occasion, told, crushes);
  for (const Correction& correction : moved) {
    replay.correct(correction);
  }
  if (!moved.empty() && !crushes && samples(told)) {
    check_push(inquiry_, overlapping, moved, shifts_);
  }
  energy_.hear(occasion, told, moved, folded, is_jam);
  if (occasion <= Occasion::last_resort) {
    for (const Impulse& impulse : told) {
      for (const std::uint32_t body : {impulse.exchange.a, impulse.exchange.b}) {
        if (Track& track = replay.track(body); occasion == Occasion::kick) {
          kicked_.push_back(body);
        } else {
          track.struck = track.is_dynamic();
        }
      }
    }
  }
}

void Inspector::follow_lone_impacts() {
  folding_.follow_unfolded([&](const Impulse& impulse) {
    follow(Occasion::impact, 0, {&impulse, 1}, {});
  });
}

/// Those of a crowd come summed. Others must be many and lossy, not in the sample, and no jam.
bool Inspector::sums_contacts(Occasion occasion) const {
  constexpr std::size_t few_contacts = 4;
  if (!loads.empty() || !takes_sums || !may_fold_ || occasion != Occasion::solve ||
      overlapping.size() <= few_contacts) {
    return !loads.empty();
  }
  std::size_t contacts = 0;
  for (const Impulse& impulse : impulses) {
    if (impulse.cause == Cause::contact &&
        (impulse.contact->surface.lossless() ||
         inquiry_.subject.bodies.has(impulse.exchange.b, flag::kinematic))) {
      return false;
    }
    contacts += impulse.cause == Cause::contact ? 1 : 0;
  }
  return contacts > few_contacts;
}

void Inspector::hear(Occasion occasion, double lag) {
  if (!impulses.empty() || !loads.empty() || !corrections.empty()) {
    follow_lone_impacts();
    const FoldedSolve folded =
        sums_contacts(occasion) ? folding_.fold_solve(*this, may_fold_) : FoldedSolve{};
    follow(occasion, lag, impulses, corrections, folded, are_jammed);
    loads.clear();
  }
  impulses.clear();
  corrections.clear();
  overlapping = {};
  are_jammed = false;
}

void Inspector::hear_alone(const Contact& contact, const Exchange& exchange, double spread,
                           double lag) {
  const bool may_wait = may_fold_ && contact.surface.lossless();
  if (may_wait && folding_.fold(exchange)) {
    return;
  }
  const Impulse impulse{.exchange = exchange, .contact = &contact, .spread = spread};
  if (may_wait) {
    folding_.put_off(impulse);
  } else {
    impulses.push_back(impulse);
    hear(Occasion::impact, lag);
  }
}

void Inspector::prefetch(const Contact& contact) const {
  for (const std::uint32_t body : {contact.a, contact.b}) {
    prefetch_line(&inquiry_.witnessed.velocities[body / group_lanes]);
    inquiry_.replay.prefetch(body);
    if (inquiry_.witnessed.some_turned) {
      prefetch_line(&inquiry_.witnessed.turns[body / group_lanes]);
      prefetch_line(&inquiry_.subject.bodies.radius[body]);
      prefetch_line(&inquiry_.subject.bodies.thickness[body]);
    }
  }
}

/// Most bodies fly freely, and one pass sees to them all. The rest are held to their tracks.
void Inspector::check_flights() {
  const Subject& subject = inquiry_.subject;
  Replay& replay = inquiry_.replay;
  for (const Passenger& passenger : energy_.passengers()) {
    if (subject.bodies.is(passenger.body, status::crushed)) {
      replay.track(passenger.body);
    }
  }
  energy_.note_stored_energy();
  deflected_.clear();
  fast_.clear();
  jumped_.clear();
  overlaps_.forget_courses();
  FreeFlightJob job{&subject.bodies, &inquiry_.witnessed, subject.gravity(),
                    subject.def.dt,  &deflected_,         &fast_};
  check_free_flight(job, simd_);
  for (const std::uint32_t body : deflected_) {
    replay.track(body);
  }
  replay.stream_knots_in();
  const std::span<Track> tracks = replay.tracks();
  for (std::size_t k = 0; k < tracks.size(); ++k) {
    constexpr std::size_t ahead = 4;
    prefetch_end_of(inquiry_, tracks[std::min(k + ahead, tracks.size() - 1)].body);
    Track& track = tracks[k];
    replay.finish(track);
    if (track.body < first_body_slot) {
      continue;
    }
    const Motion expected = check_track(inquiry_, track);
    if (track.is_dynamic()) {
      energy_.note_end(track, expected);
    }
    inquiry_.witnessed.copy_motion(subject.bodies, track.body);
    if (replay.outruns_its_thickness(track)) {
      fast_.push_back(track.body);
      if (!inquiry_.checks_all) {
        overlaps_.note_fast(track.body);
      }
    }
    if (inquiry_.is_crushed(track.body)) {
      inquiry_.excused.push_back(track.body);
    }
    if (track.longest_correction > inquiry_.witnessed.thinnest) {
      jumped_.push_back(track.body);
    }
  }
}

/// While the user has left a joint open, all those of its island may be, and be closed by jumps.
void Inspector::check_joints() {
  const Subject& subject = inquiry_.subject;
  Replay& replay = inquiry_.replay;
  excused_islands_.assign(inquiry_.excused.empty() ? 0 : replay.tracks().size(), 0);
  const auto island_of = [&](std::uint32_t body) {
    const Track* track = replay.find(body);
    return track != nullptr && !excused_islands_.empty() ? replay.island_of(replay.index_of(*track))
                                                         : nobody;
  };
  for (std::size_t k = 0; k < inquiry_.excused.size(); ++k) {
    const std::uint32_t body = inquiry_.excused[k];
    if (island_of(body) != nobody && (k < open_excuses_ || inquiry_.is_crushed(body))) {
      excused_islands_[island_of(body)] = 1;
    }
  }
  const auto is_excused = [&](std::uint32_t body) {
    return island_of(body) != nobody && excused_islands_[island_of(body)] != 0;
  };
  const bool has_work = loads_.listens() || inquiry_.has_sample() || !excused_islands_.empty();
  for (std::uint32_t slot = 0; has_work && slot < subject.joints.size(); ++slot) {
    const Joint& joint = subject.joints[slot];
    if ((!loads_.listens() && excused_islands_.empty() && !inquiry_.samples(slot)) ||
        joint.alive == 0 || is_idle(joint, subject.bodies)) {
      continue;
    }
    if (loads_.listens()) {
      loads_.check_whole(inquiry_, slot);
    }
    if (!joint.is_rigid()) {
      continue;
    }
    if ((!is_excused(joint.a) && !is_excused(joint.b)) || cannot_close(subject, joint)) {
      if (inquiry_.samples(slot)) {
        check_joint_closed(inquiry_, slot);
      }
    } else if (is_open(subject, joint)) {
      subject.memory.open_joints.push_back(slot);
    }
  }
  for (const std::uint32_t body : jumped_) {
    if (const Track& track = *replay.find(body);
        track.longest_correction > subject.bodies.thickness[body] && !is_excused(body)) {
      check_correction(inquiry_, track);
    }
  }
}

void Inspector::end_step() {
  const Subject& subject = inquiry_.subject;
  check_flights();
  energy_.end_step();
  check_joints();
  overlaps_.check(fast_);
  check_squeezed(inquiry_);
  if (inquiry_.searches() && subject.def.sleep) {
    check_sleepers(inquiry_, scratch_);
  }
  masses_.check_in_turn(inquiry_);

  for (const Law law : {Law::energy, Law::penetration, Law::tunnelling, Law::contact, Law::joint}) {
    // A limit of the user's own may be lower, but not by so much.
    if (Finding& finding = inquiry_.findings[law]; finding.value > 0.5 * law_limits[law]) {
      find_presser(inquiry_, finding);
      finding.bumper = inquiry_.findings.id_of(energy_.bumper_of(finding.a.index));
      finding.attracted = law == Law::energy && subject.def.attraction;
    }
  }
}

LawValues Inspector::close_step() {
  for (const AppliedForce& applied : inquiry_.subject.forces) {
    inquiry_.findings.note(Clause::force_not_given, applied.next == Wrench{} ? 0 : 1,
                           {applied.body, nobody, size_of(applied.next.force)});
  }
  closed_ = inquiry_.findings;
  inquiry_.findings.clear();
  LawValues values;
  auto& worst = inquiry_.subject.memory.worst;
  for (std::size_t k = 0; k < worst.size(); ++k) {
    values.values[k] = closed_[law_at(k)].value;
    worst[k] = std::max(worst[k], values.values[k]);
  }
  return values;
}

}  // namespace invar2d::detail::laws
