#include "report/html/frame_text.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "platform/interrupt.hpp"
#include "recording/bytes.hpp"

namespace invar2d::harness {
namespace {

/// Below this, bodies go before more frames do.
constexpr std::uint64_t fewest_smooth_frames = 120;

std::string base64_text(std::string bytes) {
  constexpr const char* digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::size_t padding = (3 - bytes.size() % 3) % 3;
  bytes.append(padding, '\0');
  std::string text(bytes.size() / 3 * 4, '=');
  const auto* in = reinterpret_cast<const unsigned char*>(bytes.data());
  for (char *out = text.data(), *end = out + text.size(); out != end; in += 3, out += 4) {
    const unsigned group = in[0] << 16U | in[1] << 8U | in[2];
    for (unsigned k = 0; k < 4; ++k) {
      out[k] = digits[group >> (18 - 6 * k) & 63U];
    }
  }
  return text.replace(text.size() - padding, padding, padding, '=');
}

/// A count takes seven bits a byte, lowest first. A word, an outline or an actor is a number in a
/// table of its kind, followed by its definition the first time. A body's state is a byte with a
/// bit for each number that differs from its last frame, and then those numbers.
class FrameWriter {
 public:
  explicit FrameWriter(const FrameStore& store) {
    const std::vector<const Frame*> frames = store.frames();
    put_count(frames.size());
    for (const Frame* frame : frames) {
      throw_if_interrupted();
      put_frame(*frame);
    }
  }

  std::string bytes;

 private:
  struct Known {
    std::size_t number = 0;
    std::array<double, 8> state{};
    const Frame* frame = nullptr;  ///< the last that showed it
    std::size_t slot = 0;          ///< among the bodies of that frame
  };

  void put_count(std::uint64_t count) {
    for (; count >= 128; count >>= 7U) {
      bytes += static_cast<char>(count | 128U);
    }
    bytes += static_cast<char>(count);
  }

  static void put_float(std::string& target, double number) {
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(number));
    for (unsigned k = 0; k < 4; ++k) {
      target += static_cast<char>(bits >> (8 * k));
    }
  }

  void put_point(const Vec2& point) {
    put_real(bytes, point.x());
    put_real(bytes, point.y());
  }

  void put_shared(std::unordered_map<std::string, std::size_t>& table, const std::string& text) {
    const auto [entry, is_new] = table.try_emplace(text, table.size());
    put_count(entry->second);
    if (is_new) {
      put_count(text.size());
      bytes += text;
    }
  }

  void put_actor(const Actor& actor) {
    put_shared(words_, actor.name);
    put_shared(words_, actor.group);
    put_count(static_cast<std::size_t>(actor.type));
    put_count(actor.sensor ? 1 : 0);
    put_count(actor.tint);
    put_real(bytes, actor.radius);
    // In radii, so that single precision serves in any units.
    std::string outline;
    for (const Vec2& vertex : actor.shape ? actor.shape->vertices() : std::vector<Vec2>()) {
      put_float(outline, vertex.x() / actor.radius);
      put_float(outline, vertex.y() / actor.radius);
    }
    put_shared(outlines_, outline);
  }

  void put_body(const Frame& frame, std::size_t slot) {
    const Sighting& body = frame.bodies[slot];
    const auto [entry, is_new] = known_.try_emplace(body.actor->key, Known{known_.size()});
    Known& known = entry->second;
    put_count(known.number);
    if (is_new) {
      put_actor(*body.actor);
    }
    const std::size_t mask_at = bytes.size();
    bytes += '\0';
    unsigned mask = 0;
    for (unsigned k = 0; k < body.state.size(); ++k) {
      if (std::bit_cast<std::uint64_t>(body.state[k]) !=
          std::bit_cast<std::uint64_t>(known.state[k])) {
        mask |= 1U << k;
        put_real(bytes, body.state[k]);
      }
    }
    bytes[mask_at] = static_cast<char>(mask);
    known = {known.number, body.state, &frame, slot};
  }

  /// As runs of slots, awake and asleep in turn. The slots after the last run are awake.
  void put_sleepers(const Frame& frame) {
    std::vector<std::size_t> runs{0};
    for (const Sighting& body : frame.bodies) {
      if (body.asleep != (runs.size() % 2 == 0)) {
        runs.push_back(0);
      }
      ++runs.back();
    }
    runs.resize(runs.size() / 2 * 2);
    put_count(runs.size());
    for (const std::size_t run : runs) {
      put_count(run);
    }
  }

  /// 0 if the frame does not show the body, and else its slot plus 1.
  [[nodiscard]] std::size_t slot_of(const Frame& frame, std::uint64_t key) const {
    const auto found = known_.find(key);
    return found != known_.end() && found->second.frame == &frame ? found->second.slot + 1 : 0;
  }

  void put_overlays(const Frame& frame) {
    put_count(frame.contacts.size());
    for (const SeenContact& contact : frame.contacts) {
      put_point(contact.point);
      put_float(bytes, arctangent(contact.normal.y(), contact.normal.x()));
    }
    put_count(frame.joints.size());
    for (const SeenJoint& joint : frame.joints) {
      put_count(static_cast<std::size_t>(joint.type));
      for (std::size_t end = 0; end < 2; ++end) {
        put_count(slot_of(frame, joint.bodies[end]));
        put_point(joint.anchors[end]);
      }
    }
    put_count(frame.figures.size());
    for (const SeenFigure& figure : frame.figures) {
      put_count(figure.closed ? 1 : 0);
      put_count(figure.points.size());
      for (const Vec2& point : figure.points) {
        put_float(bytes, point.x());
        put_float(bytes, point.y());
      }
    }
  }

  void put_frame(const Frame& frame) {
    put_count(frame.step);
    put_count(frame.all_bodies);
    put_count(frame.bodies.size());
    for (std::size_t slot = 0; slot < frame.bodies.size(); ++slot) {
      put_body(frame, slot);
    }
    put_sleepers(frame);
    put_overlays(frame);
    for (const std::vector<Readout>* readouts : {&frame.held, &frame.game}) {
      put_count(readouts->size());
      for (const Readout& readout : *readouts) {
        put_shared(words_, readout.name);
        put_shared(words_, readout.value);
      }
    }
  }

  std::unordered_map<std::uint64_t, Known> known_;
  std::unordered_map<std::string, std::size_t> words_;
  std::unordered_map<std::string, std::size_t> outlines_;
};

/// Drops frames or bodies. False if there were none left to drop.
bool thin_stores(std::span<FrameStore> stores) {
  std::uint64_t frames = 0;
  std::size_t bodies = 0;
  for (const FrameStore& store : stores) {
    frames = std::max(frames, store.regular_frames());
    bodies = std::max(bodies, store.most_shown_bodies());
  }
  for (FrameStore& store : stores) {
    if (frames > fewest_smooth_frames || bodies == 0) {
      store.drop_frames();
    } else {
      store.drop_bodies(bodies * 2 / 3);
    }
  }
  return bodies > 0 || frames > 1;
}

}  // namespace

std::string series_text(const Series& series) {
  std::string bytes;
  for (const Series::Point& point : series.points()) {
    put_real(bytes, static_cast<double>(point.step));
    put_real(bytes, point.value);
  }
  return base64_text(std::move(bytes));
}

std::vector<std::string> fitted_frame_texts(std::span<FrameStore> stores, std::size_t budget) {
  // Two runs that are laid over each other need frames of the same steps.
  for (const FrameStore& other : stores) {
    for (FrameStore& store : stores) {
      while (store.stride() < other.stride()) {
        store.drop_frames();
      }
    }
  }
  std::vector<std::string> texts;
  for (bool fits = false; !fits;) {
    texts.clear();
    std::size_t size = 0;
    for (const FrameStore& store : stores) {
      texts.push_back(std::move(FrameWriter(store).bytes));
      size += (texts.back().size() + 2) / 3 * 4;
    }
    fits = size <= budget || !thin_stores(stores);
  }
  for (std::string& text : texts) {
    text = base64_text(std::move(text));
  }
  return texts;
}

}  // namespace invar2d::harness
