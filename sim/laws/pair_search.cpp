#include "laws/pair_search.hpp"

#include "math/trigonometry.hpp"

namespace invar2d::detail::laws {

/// Around where a body is, or around all of its way in the step.
inline Box PairSearch::box_of(std::uint32_t body, bool swept) {
  const Bodies& bodies = inquiry_.subject.bodies;
  const V2 centre = bodies.position(body);
  const bool moves = bodies.has(body, flag::moves);
  if (!moves && bodies.has(body, flag::polygon)) {
    const Box own = inquiry_.solid_of(body).bounds();
    const Frame frame{centre, rotation_of(bodies.angle[body])};
    Box box;
    for (const V2 corner :
         {own.low, own.high, V2{own.low.x, own.high.y}, V2{own.high.x, own.low.y}}) {
      box.add(to_world(frame, corner));
    }
    return box;
  }
  if (!swept || !moves) {
    return Box::around(centre, bodies.radius[body]);
  }
  inquiry_.replay.find_path(body, path_);
  return bounds_along(path_, bodies.radius[body]);
}

inline void PairSearch::add_item(const Box& box, std::uint32_t body, bool wanted) {
  NearPairs::Item& item = near_.items.emplace_back();
  item.box.low.x = box.low.x;
  item.box.low.y = box.low.y;
  item.box.high.x = box.high.x;
  item.box.high.y = box.high.y;
  item.body = body;
  item.wanted = wanted;
}

/// A body that is not wanted is not fast, so all of its way is within twice its radius of it. The
/// boxes that `add` makes may be smaller than their bodies by `spared`.
template <class Add>
void PairSearch::gather(std::span<const std::uint32_t> wanted, double spared, const Add& add) {
  const Subject& subject = inquiry_.subject;
  const Bodies& bodies = subject.bodies;
  near_.items.clear();
  wanted_.assign(bodies.count, 0);
  for (const std::uint32_t body : wanted) {
    if (bodies.has(body, flag::alive) && std::exchange(wanted_[body], 1) == 0) {
      add(body, true);
    }
  }
  constexpr std::uint32_t few_bodies = 64;
  const bool glances = bodies.count > few_bodies && 2 * near_.items.size() < bodies.count;
  double usual_radius = 0;
  if (glances) {
    for (std::uint32_t k = 0; k < few_bodies; ++k) {
      usual_radius +=
          2 * bodies.radius[bodies.count - 1 - k * (bodies.count / few_bodies)] / few_bodies;
    }
    stencil_.reset(2 * usual_radius, subject.wraps() ? subject.size() : V2{});
    for (const NearPairs::Item& item : near_.items) {
      stencil_.mark(item.box.grown(spared));
    }
  }
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    if (wanted_[body] == 0 &&
        (!(bodies.radius[body] < usual_radius) || stencil_.is_marked(bodies.position(body))) &&
        bodies.has(body, flag::alive)) {
      add(body, false);
    }
  }
}

inline void PairSearch::add_key(std::uint32_t a, std::uint32_t b) {
  const Bodies& bodies = inquiry_.subject.bodies;
  if (bodies.is_dynamic(a) || bodies.is_dynamic(b)) {
    keys.push_back(ordered_key(bodies, a, b));
  }
}

/// Of the items. The walls and the tiles come second in theirs.
template <class Visit>
void PairSearch::for_each_pair(const Visit& visit) {
  const Subject& subject = inquiry_.subject;
  const V2 room = subject.size();
  const bool walled = subject.def.boundary == Boundary::walls;
  for (std::size_t k = 0; (walled || subject.def.tiles) && k < near_.items.size(); ++k) {
    const NearPairs::Item& item = near_.items[k];
    const Box& box = item.box;
    if (item.wanted && walled &&
        (box.low.x < 0 || box.low.y < 0 || box.high.x > room.x || box.high.y > room.y)) {
      visit(item.body, walls_slot);
    }
    if (item.wanted && subject.def.tiles) {
      visit(item.body, tiles_slot);
    }
  }
  for (const auto& [a, b] : near_.find(subject.wraps() ? room : V2{})) {
    visit(a, b);
  }
}

void PairSearch::add_near_pairs(bool swept) {
  const Bodies& bodies = inquiry_.subject.bodies;
  const bool takes_all = swept || inquiry_.subject.wraps();
  for_each_pair([&](std::uint32_t a, std::uint32_t b) {
    const V2 apart = bodies.position(b) - bodies.position(a);
    const double reach = bodies.radius[a] + bodies.radius[b];
    if (takes_all || b < first_body_slot || dot(apart, apart) < reach * reach) {
      add_key(a, b);
    }
  });
}

void PairSearch::find_all(bool swept) {
  const Bodies& bodies = inquiry_.subject.bodies;
  near_.items.resize(bodies.count);
  auto item = near_.items.begin();
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    if (bodies.has(body, flag::alive)) {
      item->body = body;
      item->wanted = bodies.has(body, flag::moves);
      item->box = item->wanted && !swept ? Box::around(bodies.position(body), bodies.radius[body])
                                         : box_of(body, swept);
      ++item;
    }
  }
  near_.items.erase(item, near_.items.end());
  add_near_pairs(swept);
}

void PairSearch::find_near(std::span<const std::uint32_t> wanted) {
  gather(wanted, 0, [&](std::uint32_t body, bool is_wanted) {
    add_item(box_of(body, false), body, is_wanted);
  });
  add_near_pairs(false);
}

void PairSearch::find_restless() {
  const Bodies& bodies = inquiry_.subject.bodies;
  if (!inquiry_.subject.def.sleep) {
    find_all(false);
    return;
  }
  constexpr std::array awake{endless, endless, endless};
  sleepers_.resize(bodies.count, awake);
  restless_.clear();
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    const std::array pose{bodies.x[body], bodies.y[body], bodies.angle[body]};
    if (bodies.has(body, flag::moves) && pose != sleepers_[body]) {
      restless_.push_back(body);
    }
    sleepers_[body] = bodies.is(body, status::asleep) ? pose : awake;
  }
  find_near(restless_);
}

/// Bodies that fly side by side, as the limbs of a ragdoll do, are one item, of up to that size.
bool PairSearch::joins_last_flock(std::uint32_t body, const Box& box, double size) {
  if (near_.items.empty()) {
    return false;
  }
  NearPairs::Item& flock = near_.items.back();
  Box both = flock.box;
  both.add(box);
  if (!(size_of(both.high - both.low) < size) ||
      !(inquiry_.subject.bodies.radius[flock.body] < size) ||
      !screen_.keeps_pace(flock.body, body)) {
    return false;
  }
  flock.box = both;
  flock_mates_[body] = std::exchange(flock_mates_[flock.body], body);
  return true;
}

/// A probe of a is in b only if their centres are within a's reach and b's radius. So all boxes may
/// be smaller than their bodies by one length, as long as each is that much wider than its probes.
void PairSearch::find_crossing(std::span<const std::uint32_t> fast) {
  const Subject& subject = inquiry_.subject;
  const auto usual = [&](const auto& measure) {
    std::array<double, 15> sample{};
    for (std::size_t k = 0; k < sample.size(); ++k) {
      sample[k] = measure(screen_.mover(fast[k * fast.size() / sample.size()]));
    }
    std::ranges::sort(sample);
    return sample[sample.size() / 2];
  };
  const double vast = 16 * usual([](const Screen::Mover& each) { return each.radius; });
  const double spared = inquiry_.has_one_way() ? 0 : 0.5 * usual([](const Screen::Mover& each) {
                                                       return each.radius - each.reach;
                                                     });
  flock_mates_.assign(subject.bodies.count, nobody);
  gather(fast, spared, [&](std::uint32_t body, bool wanted) {
    // Nothing gets into a drum or a level but through its outline, and most bodies are far from
    // that.
    const bool is_vast = subject.bodies.radius[body] > vast;
    if (is_vast && screen_.trace_outline(body, fast.size(), outline_)) {
      for (const Box& box : outline_) {
        add_item(box.grown(spared), body, wanted);
      }
    } else if (is_vast && !subject.bodies.has(body, flag::moves)) {
      add_item(box_of(body, false).grown(spared), body, wanted);
    } else {
      const Screen::Mover& mover = screen_.mover(body);
      const Course& course = mover.course;
      const Box box =
          Box::between(course.start, course.start + course.way)
              .grown(course.stray + std::max(mover.reach + spared, mover.radius - spared));
      if (!wanted || inquiry_.has_one_way() || !joins_last_flock(body, box, vast)) {
        add_item(box, body, wanted);
      }
    }
  });
  brisk_.clear();
  const auto screen = [&](std::uint32_t a, std::uint32_t b) {
    if ((b == tiles_slot && inquiry_.has_one_way_tiles) ||
        (inquiry_.has_one_way_bodies && has_one_way_body(subject, a, b))) {
      add_key(a, b);
    } else if (screen_.is_brisk(a, b)) {
      brisk_.emplace_back(a, b);
    }
  };
  for_each_pair([&](std::uint32_t a, std::uint32_t b) {
    if (flock_mates_[a] == nobody && flock_mates_[b] == nobody) {
      screen(a, b);
    } else if (b < first_body_slot || !screen_.keeps_pace(a, b)) {
      for (std::uint32_t p = a; p != nobody; p = flock_mates_[p]) {
        for (std::uint32_t q = b; q != nobody; q = flock_mates_[q]) {
          screen(p, q);
        }
      }
    }
  });
  for (std::size_t k = 0; k < brisk_.size(); ++k) {
    constexpr std::size_t ahead = 4;
    const auto soon = brisk_[std::min(k + ahead, brisk_.size() - 1)];
    screen_.prefetch(soon.first);
    screen_.prefetch(soon.second);
    if (screen_.may_cross(brisk_[k].first, brisk_[k].second)) {
      add_key(brisk_[k].first, brisk_[k].second);
    }
  }
}

}  // namespace invar2d::detail::laws
