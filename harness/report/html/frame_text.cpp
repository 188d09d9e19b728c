#include "report/html/frame_text.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>

#include "platform/interrupt.hpp"
#include "recording/bytes.hpp"
#include "report/html/joint_style.hpp"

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

/// Seven bits a byte, lowest first.
template <typename Count>
void put_count(std::string& bytes, Count value) {
  auto count = static_cast<std::uint64_t>(value);
  for (; count >= 128; count >>= 7U) {
    bytes += static_cast<char>(count | 128U);
  }
  bytes += static_cast<char>(count);
}

void put_float(std::string& bytes, double number) {
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(number));
  for (unsigned k = 0; k < 4; ++k) {
    bytes += static_cast<char>(bits >> (8 * k));
  }
}

void put_floats(std::string& bytes, const Vec2& point) {
  put_float(bytes, point.x());
  put_float(bytes, point.y());
}

void put_counted_text(std::string& bytes, std::string_view text) {
  put_count(bytes, text.size());
  bytes += text;
}

// These two give lengths in radii, so that single precision serves in any units.

std::string outline_bytes(const std::vector<Outline>& outlines, double radius) {
  std::string bytes;
  put_count(bytes, outlines.size());
  for (const Outline& outline : outlines) {
    put_counted_text(bytes, outline.kind);
    put_counted_text(bytes, outline.name);
    put_count(bytes, outline.form);
    put_count(bytes, outline.sensor);
    put_float(bytes, radius > 0 ? outline.rounding / radius : 1);
    put_count(bytes, outline.points.size());
    for (const Vec2& point : outline.points) {
      put_floats(bytes, radius > 0 ? Vec2(point / radius) : point);
    }
  }
  return bytes;
}

std::string mark_bytes(const std::vector<SurfaceMark>& marks, double radius) {
  std::string bytes;
  put_count(bytes, marks.size());
  for (const SurfaceMark& mark : marks) {
    put_count(bytes, mark.kind);
    put_floats(bytes, mark.point / radius);
    put_floats(bytes, mark.direction);
  }
  return bytes;
}

/// Each is how many rows it lies after the one before, how far after its end or the row's start,
/// and how long it is.
std::string tile_run_bytes(const Stage& stage, std::span<const Area> runs) {
  const auto cells = [&](double length, double tile) {
    return (std::llround(length / tile) + stage.tile_block - 1) / stage.tile_block;
  };
  std::string bytes;
  put_count(bytes, runs.size());
  std::int64_t last_row = 0;
  std::int64_t last_end = 0;
  for (const Area& run : runs) {
    const std::int64_t row = cells(run.low - stage.map.low, stage.tile_size.y());
    const std::int64_t start = cells(run.left - stage.map.left, stage.tile_size.x());
    const std::int64_t length = cells(run.width(), stage.tile_size.x());
    put_count(bytes, row - last_row);
    put_count(bytes, start - (row == last_row ? last_end : 0));
    put_count(bytes, length);
    last_row = row;
    last_end = start + length;
  }
  return bytes;
}

std::string role_bytes(const Actor& actor) {
  std::string bytes;
  put_count(bytes, actor.role.type);
  put_counted_text(bytes, actor.role.group);
  put_count(bytes, actor.role.sensor);
  put_count(bytes, actor.tint);
  bytes += mark_bytes(marks_of(actor), actor.radius);
  const std::vector<Readout> readouts = role_readouts(actor.role);
  put_count(bytes, readouts.size());
  for (const Readout& readout : readouts) {
    put_counted_text(bytes, readout.name);
    put_counted_text(bytes, readout.value);
  }
  return bytes;
}

std::string link_bytes(const SeenJoint& joint) {
  const JointStyle style = joint_style(joint.type);
  std::string bytes;
  put_counted_text(bytes, style.name);
  put_counted_text(bytes, joint.name);
  put_count(bytes, style.line);
  put_count(bytes, style.pins[0]);
  put_count(bytes, style.pins[1]);
  put_real(bytes, joint.length);
  return bytes;
}

/// A word, a shape, a role, a body or a joint is a number in a table of its kind, followed by its
/// definition the first time. A body's number is doubled, plus 1 if a role follows. Its state is a
/// byte with a bit for each number that differs from its last frame, and then those numbers.
class FrameWriter {
 public:
  explicit FrameWriter(const FrameStore& store) {
    const std::vector<const Frame*> frames = store.frames();
    put_count(bytes, frames.size());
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

  void put_point(const Vec2& point) {
    put_real(bytes, point.x());
    put_real(bytes, point.y());
  }

  void put_shared(std::unordered_map<std::string, std::size_t>& table,
                  const std::string& definition) {
    const auto [entry, is_new] = table.try_emplace(definition, table.size());
    put_count(bytes, entry->second);
    bytes += is_new ? definition : "";
  }

  void put_shared_word(std::string_view word) {
    std::string definition;
    put_counted_text(definition, word);
    put_shared(words_, definition);
  }

  void put_body(const Frame& frame, std::size_t slot) {
    const Sighting& body = frame.bodies[slot];
    const Actor& actor = *body.actor;
    const auto [entry, is_new] = known_.try_emplace(actor.key, Known{known_.size()});
    Known& known = entry->second;
    const Actor* const before = is_new ? nullptr : known.frame->bodies[known.slot].actor.get();
    const bool has_new_role = is_new || (before != &actor && before->role != actor.role);
    put_count(bytes, 2 * known.number + (has_new_role ? 1 : 0));
    if (is_new) {
      put_shared_word(actor.name);
      put_real(bytes, actor.radius);
      put_shared(shapes_, outline_bytes(outlines_of(actor), actor.radius));
    }
    if (has_new_role) {
      put_shared(roles_, role_bytes(actor));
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
    put_count(bytes, runs.size());
    for (const std::size_t run : runs) {
      put_count(bytes, run);
    }
  }

  void put_islands(const Frame& frame) {
    const bool has_some =
        std::ranges::any_of(frame.bodies, [](const Sighting& body) { return body.island != 0; });
    put_count(bytes, has_some ? frame.bodies.size() : 0);
    for (std::size_t slot = 0; has_some && slot < frame.bodies.size(); ++slot) {
      put_count(bytes, frame.bodies[slot].island);
    }
  }

  /// A body's slot in the frame, counted on from the others that `outsiders` lists in
  /// report/web/frame_store.js.
  void put_party(const Frame& frame, std::uint64_t key) {
    constexpr std::array<std::uint64_t, 3> outsiders{0, key_of_handle(walls_id),
                                                     key_of_handle(tiles_id)};
    const auto found = known_.find(key);
    if (found != known_.end() && found->second.frame == &frame) {
      put_count(bytes, outsiders.size() + 1 + found->second.slot);
    } else {
      put_count(bytes, std::ranges::find(outsiders, key) - outsiders.begin());
    }
  }

  void put_overlays(const Frame& frame) {
    put_count(bytes, frame.contacts.size());
    for (const SeenContact& contact : frame.contacts) {
      put_point(contact.point);
      put_float(bytes, arctangent(contact.normal.y(), contact.normal.x()));
      put_count(bytes, contact.sensor);
      for (std::size_t end = 0; end < 2; ++end) {
        const PartIndex part = contact.parts[end];
        put_party(frame, contact.bodies[end]);
        put_count(bytes, part ? *part + 1 : 0);
      }
      put_floats(bytes, contact.force);
    }
    put_count(bytes, frame.joints.size());
    for (const SeenJoint& joint : frame.joints) {
      const auto [entry, is_new] = links_.try_emplace(joint.key, links_.size());
      put_count(bytes, entry->second);
      bytes += is_new ? link_bytes(joint) : "";
      put_float(bytes, joint.force);
      for (std::size_t end = 0; end < 2; ++end) {
        put_party(frame, joint.bodies[end]);
        put_point(joint.anchors[end]);
      }
    }
    put_count(bytes, frame.figures.size());
    for (const SeenFigure& figure : frame.figures) {
      put_count(bytes, figure.closed ? 1 : 0);
      put_count(bytes, figure.points.size());
      for (const Vec2& point : figure.points) {
        put_floats(bytes, point);
      }
    }
  }

  void put_frame(const Frame& frame) {
    put_count(bytes, frame.step);
    put_count(bytes, frame.all_bodies);
    put_count(bytes, frame.bodies.size());
    for (std::size_t slot = 0; slot < frame.bodies.size(); ++slot) {
      put_body(frame, slot);
    }
    put_sleepers(frame);
    put_islands(frame);
    put_overlays(frame);
    put_count(bytes, frame.game.size());
    for (const Readout& readout : frame.game) {
      put_shared_word(readout.name);
      put_shared_word(readout.value);
    }
  }

  std::unordered_map<std::uint64_t, Known> known_;
  std::unordered_map<std::string, std::size_t> words_;
  std::unordered_map<std::string, std::size_t> shapes_;
  std::unordered_map<std::string, std::size_t> roles_;
  std::unordered_map<std::uint64_t, std::size_t> links_;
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

std::string series_text(std::span<const Series::Point> points) {
  std::string bytes;
  for (const Series::Point& point : points) {
    put_real(bytes, static_cast<double>(point.step));
    put_real(bytes, point.value);
  }
  return base64_text(std::move(bytes));
}

std::string plain_tiles_text(const Stage& stage) {
  return base64_text(tile_run_bytes(stage, stage.tiles));
}

std::string shaped_tiles_text(const Stage& stage, const ShapedTiles& kind) {
  std::vector<Area> cells;
  for (const Vec2& place : kind.places) {
    const Vec2 low = place - kind.offset;
    cells.push_back(
        {low.x(), low.y(), low.x() + stage.tile_size.x(), low.y() + stage.tile_size.y()});
  }
  const double radius = kind.shape.radius();
  std::string bytes = tile_run_bytes(stage, cells);
  for (const double length : {kind.offset.x(), kind.offset.y(), radius}) {
    put_real(bytes, length);
  }
  return base64_text(bytes + outline_bytes(outlines_of(kind.shape), radius) +
                     mark_bytes(kind.marks, radius));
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
