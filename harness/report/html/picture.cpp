#include "report/html/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/html/camera.hpp"
#include "report/html/event_log.hpp"
#include "report/html/markup.hpp"
#include "report/html/stage.hpp"
#include "report/html/world_svg.hpp"
#include "session/session.hpp"

namespace invar2d::harness {
namespace {

constexpr double picture_width = 720;
constexpr double picture_most_height = 600;
constexpr double picture_margin = 16;
constexpr double caption_height = 22;
constexpr std::size_t least_bytes_per_body = 80;

std::string caption_of(const Session& session, const Frame& frame, const Stage& stage) {
  std::string caption = fmt::format("{}, seed {}, after {}", session.scenario().name,
                                    session.world().def().seed, counted(frame.step, "step"));
  if (frame.bodies.size() < frame.all_bodies) {
    caption += fmt::format("; {} of {} bodies", frame.bodies.size(), frame.all_bodies);
  }
  const auto nowhere = std::ranges::count_if(
      frame.bodies, [](const Sighting& body) { return bounds_of(body).empty(); });
  caption += nowhere > 0 ? fmt::format("; {} too far off to draw, or NaN", nowhere) : "";
  caption += stage.is_cropped ? "; a part of the map" : "";
  if (stage.tile_block > 1) {
    caption += fmt::format("; tiles in blocks of {}", stage.tile_block);
  }
  return markup_text(caption);
}

std::string frame_svg(const Session& session, const Frame& frame, const Stage& stage,
                      const Focus& focus) {
  Area view = view_of(stage, std::array{&frame});
  const bool bounded = (stage.size.x() > 0 || stage.solid_outside) && !stage.is_cropped;
  if (!bounded && !stage.is_cropped) {
    const double room = 0.04 * std::max(view.width(), view.height());
    view = {view.left - room, view.low - room, view.right + room, view.high + room};
  }
  const double scale = std::min((picture_width - 2 * picture_margin) / view.width(),
                                picture_most_height / view.height());
  const double width = view.width() * scale;
  const double height = view.height() * scale;
  const double outer_width = std::ceil(std::max(width + 2 * picture_margin, picture_width / 2));
  const double outer_height = std::ceil(height + 2 * picture_margin + caption_height);
  const bool walled = stage.boundary == Boundary::walls || stage.solid_outside;
  const std::string place = fmt::format(R"(x="{:.2f}" y="{}" width="{:.2f}" height="{:.2f}")",
                                        (outer_width - width) / 2, picture_margin, width, height);
  const std::span<const JointBreak> breaks = session.world().events().joint_breaks;
  // The inner element clips what reaches over a seam.
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" role="img" stroke-width="1.5" stroke-linejoin="round" stroke-linecap="round">
<title>{2}</title>
<rect width="{0}" height="{1}" fill="#fff"/>
<svg {3}>
{4}</svg>
<rect {3} fill="none" stroke="{5}"{6}/>
<text x="{7}" y="{8}" text-anchor="middle" font-family="sans-serif" font-size="13" fill="{9}">{2}</text>
</svg>
)",
      outer_width, outer_height, caption_of(session, frame, stage), place,
      world_svg(frame, stage, {view, scale, stage.y_down}, focus,
                breaks.first(std::min(breaks.size(), most_marked_events))),
      bounded ? scenery_colour : "none", walled ? "" : R"( stroke-dasharray="2 5")",
      outer_width / 2, outer_height - 13, ink_colour);
}

/// Blocks would bury a blamed body in rock, so its own part of a large map is shown.
Stage picture_stage(const Session& session, const Focus& focus, std::size_t most_tile_runs) {
  Stage whole = stage_of(session.scenario(), most_tile_runs, Medium::picture);
  if (whole.tile_block > 1) {
    for (const Candidate& body : candidates_in(session)) {
      if (focus.is_about(body.name) && std::isfinite(body.position.x() + body.position.y())) {
        return cropped_stage(session.scenario(), most_tile_runs, body.position);
      }
    }
  }
  return whole;
}

}  // namespace

std::string picture_svg(const Session& session, const Focus& focus, std::size_t most_bytes) {
  constexpr std::size_t bytes_per_tile_run = 60;
  const Stage stage = picture_stage(session, focus, most_bytes / 4 / bytes_per_tile_run + 1);
  for (std::size_t limit = most_bytes / least_bytes_per_body;;) {
    const Frame frame = Camera().shoot(session, limit, focus);
    std::string svg = frame_svg(session, frame, stage, focus);
    if (svg.size() <= most_bytes || limit == 0) {
      return svg;
    }
    limit = std::min(limit, frame.bodies.size()) * most_bytes / svg.size() * 9 / 10;
  }
}

}  // namespace invar2d::harness
