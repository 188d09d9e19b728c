#include "world/journal.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "math/convert.hpp"

namespace invar2d::detail {
namespace {

bool by_identity(const PairTouch& p, const PairTouch& q) {
  return p.key() != q.key() ? p.key() < q.key() : p.identity() < q.identity();
}

/// All that an end of contact tells.
PairTouch ended(const PairTouch& touch) {
  return {.a = touch.a, .b = touch.b, .part_a = touch.part_a, .part_b = touch.part_b};
}

}  // namespace

double Journal::note_contacts(const Bodies& bodies, std::span<const Contact> contacts) {
  passing_.insert(passing_.end(), touching_.begin(), touching_.end());  // of an earlier substep
  touching_.clear();
  double deepest = 0;
  for (const Contact& contact : contacts) {
    prefetch_ahead(contact);
    if (!contact.touching && contact.impulse == V2{}) {
      continue;
    }
    deepest = std::max(deepest, contact.sensor ? 0 : contact.depth());
    if ((contact.marks & (mark::named_a | mark::named_b)) != 0) {
      passing_.push_back(touch_of(contact, bodies.position(contact.a)));
      continue;
    }
    if (touching_.empty() || touching_.back().key() != contact.key()) {
      PairTouch& touch = touching_.emplace_back();
      prefetch_ahead(touch);
      touch = touch_of(contact, bodies.position(contact.a));
      continue;
    }
    PairTouch& touch = touching_.back();
    const V2 impulse = touch.impulse + contact.impulse;
    if (contact.depth() > touch.depth) {
      touch = touch_of(contact, bodies.position(contact.a));
    }
    touch.impulse = impulse;
  }
  if (bodies.in_birth_order == 0) {
    std::sort(touching_.begin(), touching_.end(), by_identity);
  }
  return deepest;
}

void Journal::merge_passing() {
  const auto order = [](const PairTouch& touch) {
    return std::tuple{touch.identity(), -touch.depth,   touch.point.x,   touch.point.y,
                      touch.normal.x,   touch.normal.y, touch.impulse.x, touch.impulse.y,
                      touch.part_a,     touch.part_b};
  };
  std::erase_if(passing_, [](const PairTouch& touch) {
    return std::isnan(touch.depth + terms_of(touch.point) + terms_of(touch.normal) +
                      terms_of(touch.impulse));
  });
  std::sort(passing_.begin(), passing_.end(),
            [&](const PairTouch& p, const PairTouch& q) { return order(p) < order(q); });
  merged_.clear();
  std::merge(touching_.begin(), touching_.end(), passing_.begin(), passing_.end(),
             std::back_inserter(merged_), by_identity);
  touching_.clear();
  for (const PairTouch& touch : merged_) {
    if (touching_.empty() || touching_.back().identity() != touch.identity()) {
      touching_.push_back(touch);
    } else {
      touching_.back().impulse += touch.impulse;
    }
  }
  passing_.clear();
}

void Journal::tell(const Bodies& bodies, ContactEventType type, const Bounce& what) {
  const PairTouch& touch = what.touch;
  pending_.contacts.push_back({type,
                               {touch.a, bodies.generation[touch.a]},
                               {touch.b, bodies.generation[touch.b]},
                               exported(touch.point),
                               exported(touch.normal),
                               touch.depth,
                               what.impulse,
                               what.speed,
                               part_index(touch.part_a),
                               part_index(touch.part_b)});
}

void Journal::note(const Bodies& bodies, ContactEventType type, const Bounce& what) {
  if (contact_events_) {
    tell(bodies, type, what);
  }
}

/// Tells of each of `these` that is not among `those`, by the ages of the bodies. Both are sorted.
void Journal::tell_missing(const Bodies& bodies, ContactEventType type,
                           std::span<const PairTouch> these, std::span<const PairTouch> those) {
  const std::size_t first = pending_.contacts.size();
  auto other = those.begin();
  for (const PairTouch& touch : these) {
    while (other != those.end() && by_identity(*other, touch)) {
      ++other;
    }
    if (touch.gone == 0 &&
        (other == those.end() || by_identity(touch, *other) || other->gone != 0) &&
        !is_settled(bodies, touch.a, touch.b)) {
      tell(bodies, type, {type == ContactEventType::contact_end ? ended(touch) : touch});
    }
  }
  if (bodies.in_birth_order == 0) {
    std::sort(pending_.contacts.begin() + first, pending_.contacts.end(),
              [&](const ContactEvent& p, const ContactEvent& q) {
                return p.a != q.a || p.b != q.b
                           ? is_older_pair(bodies, pair_key(p.a.index, p.b.index),
                                           pair_key(q.a.index, q.b.index))
                           : std::tie(p.part_a, p.part_b) < std::tie(q.part_a, q.part_b);
              });
  }
}

std::vector<PairTouch>& Journal::gather_touches() {
  if (!passing_.empty()) {
    merge_passing();
  }
  return touching_;
}

void Journal::tell_contacts(const Bodies& bodies, std::span<const PairTouch> before) {
  if (contact_events_) {
    tell_missing(bodies, ContactEventType::contact_begin, touching_, before);
    for (const Bounce& bounce : bounces_) {
      tell(bodies, ContactEventType::impact, bounce);
    }
    tell_missing(bodies, ContactEventType::contact_end, before, touching_);
  }
}

void Journal::end_contact(const Bodies& bodies, const PairTouch& touch) {
  if (contact_events_) {
    tell(bodies, ContactEventType::contact_end, {ended(touch)});
  }
}

void Journal::forget_contacts() {
  touching_.clear();
  passing_.clear();
  bounces_.clear();
}

void Journal::clear() {
  forget_contacts();
  pending_.contacts.clear();
  closed_.contacts.clear();
  pending_.joint_breaks.clear();
  closed_.joint_breaks.clear();
  // These may hold a spawn for every body of a large world, so give the memory back.
  pending_.bodies = std::vector<BodyEvent>();
  closed_.bodies = std::vector<BodyEvent>();
}

void Journal::close_step() {
  std::swap(closed_, pending_);
  pending_.contacts.clear();
  pending_.bodies.clear();
  pending_.joint_breaks.clear();
}

}  // namespace invar2d::detail
