#include "world/journal.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "math/convert.hpp"

namespace invar2d::detail {
namespace {

/// Calls `visit` for each of `these` that is not among `those`. Both are sorted.
template <class Visit>
void for_each_missing(std::span<const PairTouch> these, std::span<const PairTouch> those,
                      const Visit& visit) {
  auto other = those.begin();
  for (const PairTouch& touch : these) {
    while (other != those.end() && other->key() < touch.key()) {
      ++other;
    }
    if (other == those.end() || other->key() != touch.key()) {
      visit(touch);
    }
  }
}

}  // namespace

double Journal::note_contacts(const Bodies& bodies, std::span<const Contact> contacts) {
  passing_.insert(passing_.end(), touching_.begin(), touching_.end());  // of an earlier substep
  touching_.clear();
  double deepest = 0;
  for (const Contact& contact : contacts) {
    deepest = std::max(deepest, contact.sensor ? 0 : contact.depth());
    if (touching_.empty() || touching_.back().key() != contact.key()) {
      touching_.push_back(touch_of(contact, bodies.position(contact.a)));
    } else if (contact.depth() > touching_.back().depth) {
      touching_.back() = touch_of(contact, bodies.position(contact.a));
    }
  }
  return deepest;
}

void Journal::merge_passing() {
  const auto order = [](const PairTouch& touch) {
    return std::tuple{touch.key(),   -touch.depth,   touch.point.x,
                      touch.point.y, touch.normal.x, touch.normal.y};
  };
  std::erase_if(passing_, [](const PairTouch& touch) {
    return std::isnan(touch.depth + terms_of(touch.point) + terms_of(touch.normal));
  });
  std::sort(passing_.begin(), passing_.end(),
            [&](const PairTouch& p, const PairTouch& q) { return order(p) < order(q); });
  merged_.clear();
  std::merge(touching_.begin(), touching_.end(), passing_.begin(), passing_.end(),
             std::back_inserter(merged_),
             [](const PairTouch& p, const PairTouch& q) { return p.key() < q.key(); });
  merged_.erase(
      std::unique(merged_.begin(), merged_.end(),
                  [](const PairTouch& p, const PairTouch& q) { return p.key() == q.key(); }),
      merged_.end());
  touching_.swap(merged_);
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
                               what.speed});
}

void Journal::note_impact(const Bodies& bodies, const Bounce& bounce) {
  if (contact_events_) {
    tell(bodies, ContactEventType::impact, bounce);
  }
}

void Journal::close_contacts(const Bodies& bodies, std::vector<PairTouch>& touches) {
  if (!passing_.empty()) {
    merge_passing();
  }
  if (contact_events_) {
    for_each_missing(touching_, touches, [&](const PairTouch& touch) {
      tell(bodies, ContactEventType::contact_begin, {touch});
    });
    for (const Bounce& bounce : bounces_) {
      tell(bodies, ContactEventType::impact, bounce);
    }
    for_each_missing(touches, touching_, [&](const PairTouch& touch) {
      tell(bodies, ContactEventType::contact_end, {{touch.a, touch.b}});
    });
    bounces_.clear();
  }
  touches.swap(touching_);
  touching_.clear();
}

void Journal::end_contacts(const Bodies& bodies, std::uint32_t body,
                           std::vector<PairTouch>& touches) {
  const auto has_body = [&](const PairTouch& touch) { return touch.a == body || touch.b == body; };
  for (const PairTouch& touch : touches) {
    if (contact_events_ && has_body(touch)) {
      tell(bodies, ContactEventType::contact_end, {{touch.a, touch.b}});
    }
  }
  std::erase_if(touches, has_body);
}

void Journal::clear() {
  touching_.clear();
  passing_.clear();
  bounces_.clear();
  pending_.contacts.clear();
  closed_.contacts.clear();
  // These may hold a spawn for every body of a large world, so give the memory back.
  pending_.bodies = std::vector<BodyEvent>();
  closed_.bodies = std::vector<BodyEvent>();
}

void Journal::close_step() {
  std::swap(closed_, pending_);
  pending_.contacts.clear();
  pending_.bodies.clear();
}

}  // namespace invar2d::detail
