#include "report/html/frame_store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace invar2d::harness {
namespace {

/// Bodies, summed over the frames that a focus covers.
constexpr std::size_t focused_sightings = 125'000;
constexpr std::size_t overlays_per_body = 4;

std::size_t bytes_in(const Frame& frame) {
  std::size_t bytes = sizeof(Frame) + frame.bodies.size() * sizeof(Sighting) +
                      frame.contacts.size() * sizeof(SeenContact) +
                      frame.joints.size() * sizeof(SeenJoint) + frame.game.size() * sizeof(Readout);
  for (const SeenJoint& joint : frame.joints) {
    bytes += joint.name.size();
  }
  for (const SeenFigure& figure : frame.figures) {
    bytes += sizeof(SeenFigure) + figure.points.size() * sizeof(Vec2);
  }
  return bytes;
}

void crop_frame(Frame& frame, std::size_t limit, const Focus& focus) {
  std::vector<Candidate> candidates;
  candidates.reserve(frame.bodies.size());
  for (const Sighting& body : frame.bodies) {
    candidates.push_back({body.actor->name, body.position()});
  }
  std::vector<Sighting> bodies;
  for (const std::size_t k : choose_bodies(candidates, limit, focus)) {
    bodies.push_back(frame.bodies[k]);
  }
  frame.bodies = std::move(bodies);
  limit_overlays(frame, limit);
}

}  // namespace

FrameLimits frame_limits(std::uint64_t steps) {
  const std::uint64_t frames = std::min<std::uint64_t>(steps, 199) + 1;
  return {.bodies = std::min<std::uint64_t>(400'000 / frames, 50'000)};
}

void limit_overlays(Frame& frame, std::size_t body_limit) {
  if (frame.bodies.size() < frame.all_bodies) {
    std::unordered_set<std::uint64_t> shown;
    for (const Sighting& body : frame.bodies) {
      shown.insert(body.actor->key);
    }
    const auto is_unseen = [&](const auto& link) {
      return !shown.contains(link.bodies[0]) && !shown.contains(link.bodies[1]);
    };
    std::erase_if(frame.contacts, is_unseen);
    std::erase_if(frame.joints, is_unseen);
  }
  const std::size_t most = overlays_per_body * body_limit;
  std::size_t figures = 0;
  for (std::size_t points = 0; figures < frame.figures.size(); ++figures) {
    points += 1 + frame.figures[figures].points.size();
    if (points > most) {
      break;
    }
  }
  const auto cut = [&](auto& items, std::size_t count) {
    frame.lacks_overlays = frame.lacks_overlays || items.size() > count;
    items.resize(std::min(items.size(), count));
    items.shrink_to_fit();
  };
  cut(frame.contacts, most);
  cut(frame.joints, most);
  cut(frame.figures, figures);
}

bool FrameStore::wants(std::uint64_t step) {
  if (offered_ > 0 && step <= newest_step_) {
    return focus_.covers(step) || kept_.contains(step);
  }
  newest_step_ = step;
  return offered_++ % stride_ == 0 || focus_.covers(step);
}

std::size_t FrameStore::body_limit(std::uint64_t step) const {
  return focus_.covers(step)
             ? std::min<std::size_t>(limits_.bodies, focused_sightings / focus_.covered_steps())
             : limits_.bodies;
}

void FrameStore::keep(Frame frame) {
  // A frame that only the focus asks for gets an odd turn, which no stride above 1 divides.
  const std::uint64_t turn = frame.step == newest_step_ ? offered_ - 1 : 1;
  const auto [place, is_new] = kept_.try_emplace(frame.step, Kept{{}, turn});
  bytes_ += bytes_in(frame) - (is_new ? 0 : bytes_in(place->second.frame));
  place->second.frame = std::move(frame);
  if ((bytes_ > limits_.bytes || kept_.size() > limits_.frames) && regular_frames() > 2) {
    drop_frames();
  }
}

void FrameStore::drop_frames() {
  stride_ *= 2;
  for (auto kept = kept_.begin(); kept != kept_.end();) {
    const std::uint64_t step = kept->first;
    if (kept->second.turn % stride_ == 0 || step == newest_step_ || focus_.covers(step)) {
      ++kept;
    } else {
      bytes_ -= bytes_in(kept->second.frame);
      kept = kept_.erase(kept);
    }
  }
}

void FrameStore::drop_bodies(std::size_t limit) {
  limits_.bodies = limit;
  for (auto& [step, kept] : kept_) {
    bytes_ -= bytes_in(kept.frame);
    crop_frame(kept.frame, limit, focus_);
    bytes_ += bytes_in(kept.frame);
  }
}

std::vector<const Frame*> FrameStore::frames() const {
  std::vector<const Frame*> frames;
  frames.reserve(kept_.size());
  for (const auto& [step, kept] : kept_) {
    frames.push_back(&kept.frame);
  }
  return frames;
}

std::size_t FrameStore::most_shown_bodies() const {
  std::size_t most = 0;
  for (const auto& [step, kept] : kept_) {
    most = std::max(most, kept.frame.bodies.size());
  }
  return most;
}

bool FrameStore::thinned() const {
  return stride_ > 1 || std::any_of(kept_.begin(), kept_.end(), [](const auto& entry) {
           return entry.second.frame.bodies.size() < entry.second.frame.all_bodies;
         });
}

std::vector<std::string> FrameStore::thinning_notes(const std::string& moment) const {
  std::uint64_t all_bodies = 0;
  bool lacks_overlays = false;
  const bool has_focus = !focus_.empty();
  for (const auto& [step, kept] : kept_) {
    if (kept.frame.bodies.size() < kept.frame.all_bodies) {
      all_bodies = std::max(all_bodies, kept.frame.all_bodies);
    }
    lacks_overlays = lacks_overlays || kept.frame.lacks_overlays;
  }
  std::vector<std::string> notes;
  if (stride_ > 1) {
    notes.push_back(fmt::format(
        "One step in {} is kept{}; motion between them is interpolated.", stride_,
        has_focus ? fmt::format(", and every step within {} of {}", focus_.reach(), moment) : ""));
  }
  if (all_bodies > 0) {
    notes.push_back(fmt::format("At most {} of {} bodies are shown{}.", most_shown_bodies(),
                                all_bodies,
                                has_focus ? ", the lit ones and their neighbours first" : ""));
  }
  if (lacks_overlays) {
    notes.emplace_back("Some contacts, joints or figures of the game are left out.");
  }
  return notes;
}

}  // namespace invar2d::harness
