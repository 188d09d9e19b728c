#include "report/html/picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/html/camera.hpp"
#include "report/html/markup.hpp"
#include "report/html/stage.hpp"
#include "session/session.hpp"

namespace invar2d::harness {
namespace {

constexpr double picture_width = 720;
constexpr double picture_most_height = 600;
constexpr double picture_margin = 16;
constexpr double caption_height = 22;
constexpr std::size_t least_bytes_per_body = 80;

// From Okabe and Ito's colours, which the colour-blind tell apart. Vermilion is kept for blame.
constexpr std::array<const char*, tint_count> tint_colours{"#0072b2", "#009e73", "#cc79a7",
                                                           "#e69f00", "#56b4e9"};
constexpr const char* lit_colour = "#d55e00";
constexpr const char* scenery_colour = "#6b7684";
constexpr const char* ink_colour = "#1c2430";

/// From the world to the pixels inside the margin.
struct Projection {
  Area view;
  double scale = 1;
  bool y_down = false;

  [[nodiscard]] double x(double world) const { return (world - view.left) * scale; }
  [[nodiscard]] double y(double world) const {
    return (y_down ? world - view.low : view.high - world) * scale;
  }
  [[nodiscard]] std::string point(const Vec2& world) const {
    return fmt::format("{:.2f},{:.2f} ", x(world.x()), y(world.y()));
  }
  [[nodiscard]] std::string path(const Area& area) const {
    return fmt::format("M{}H{:.2f}V{:.2f}H{:.2f}z", point({area.left, area.low}), x(area.right),
                       y(area.high), x(area.left));
  }
};

/// The shifts at which something shows: on a torus, at each seam that it lies across.
std::vector<Vec2> images_of(const Stage& stage, const Area& view, const Area& area) {
  const int reach = stage.boundary == Boundary::wrap ? 1 : 0;
  std::vector<Vec2> shifts;
  for (int across = -reach; across <= reach; ++across) {
    for (int down = -reach; down <= reach; ++down) {
      const Vec2 shift(across * stage.size.x(), down * stage.size.y());
      if (area.right + shift.x() >= view.left && area.left + shift.x() <= view.right &&
          area.high + shift.y() >= view.low && area.low + shift.y() <= view.high) {
        shifts.push_back(shift);
      }
    }
  }
  return shifts;
}

std::string body_svg(const Sighting& body, const Vec2& centre, const Projection& to, bool lit) {
  const Actor& actor = *body.actor;
  const char* const colour =
      lit ? lit_colour
          : (actor.type == BodyType::fixed ? scenery_colour : tint_colours[actor.tint]);
  const double radius = std::max(actor.radius * to.scale, 0.6);
  const std::string circle =
      fmt::format(R"(circle cx="{:.2f}" cy="{:.2f}")", to.x(centre.x()), to.y(centre.y()));
  std::string svg = "<";
  if (actor.shape) {
    svg += R"(polygon points=")";
    for (const Vec2& vertex : actor.shape->vertices()) {
      svg += to.point(centre + rotated(vertex, body.angle()));
    }
    svg.back() = '"';
  } else {
    svg += fmt::format(R"({} r="{:.2f}")", circle, radius);
  }
  svg += fmt::format(R"( fill="{0}" stroke="{0}"{1}{2}><title>{3}</title></{4}>)", colour,
                     actor.sensor ? R"( fill-opacity="0" stroke-dasharray="4 3")" : "",
                     radius < 4 ? R"( stroke-width="0.6")" : "", markup_text(actor.name),
                     actor.shape ? "polygon" : "circle");
  if (lit) {
    svg += fmt::format(
        R"(<{} r="{:.2f}" class="lit" fill="none" stroke="{}" stroke-dasharray="5 4"/>)", circle,
        radius + 6, lit_colour);
  }
  return svg + "\n";
}

std::string lines_svg(const Frame& frame, const Stage& stage, const Projection& to) {
  std::string svg;
  const auto add_line = [&](std::span<const Vec2> points, bool closed, bool dotted_ends) {
    Area area;
    for (const Vec2& point : points) {
      area.cover(point);
    }
    for (const Vec2& shift : images_of(stage, to.view, area)) {
      std::string corners;
      for (const Vec2& point : points) {
        corners += point.allFinite() ? to.point(point + shift) : "";
        if (dotted_ends && point.allFinite()) {
          svg += fmt::format(R"(<circle cx="{:.2f}" cy="{:.2f}" r="2.5"/>)",
                             to.x(point.x() + shift.x()), to.y(point.y() + shift.y()));
        }
      }
      svg += fmt::format("<{} points=\"{}\"/>\n", closed ? "polygon" : "polyline", corners);
    }
  };
  for (const SeenJoint& joint : frame.joints) {
    add_line(joint.anchors, false, true);
  }
  for (const SeenFigure& figure : frame.figures) {
    add_line(figure.points, figure.closed, false);
  }
  return fmt::format("<g fill=\"none\" stroke=\"{}\">\n{}</g>\n", ink_colour, svg);
}

std::string world_svg(const Frame& frame, const Stage& stage, const Projection& to,
                      const Focus& focus) {
  std::string tiles;
  for (const Area& run : stage.tiles) {
    tiles += to.path(run);
  }
  std::string svg = tiles.empty() ? "" : fmt::format("<path d=\"{}\" fill=\"#c3cad3\"/>\n", tiles);
  svg += "<g fill-opacity=\"0.25\">\n";
  for (const Sighting& body : frame.bodies) {
    Area area;
    area.cover(body.position(), body.actor->radius);
    for (const Vec2& shift : images_of(stage, to.view, area)) {
      if (std::isfinite(body.angle())) {
        svg += body_svg(body, body.position() + shift, to, focus.is_about(body.actor->name));
      }
    }
  }
  return svg + "</g>\n" + lines_svg(frame, stage, to);
}

std::string caption_of(const Session& session, const Frame& frame, const Stage& stage) {
  std::string caption = fmt::format("{}, seed {}, after {}", session.scenario().name,
                                    session.world().def().seed, counted(frame.step, "step"));
  if (frame.bodies.size() < frame.all_bodies) {
    caption += fmt::format("; {} of {} bodies", frame.bodies.size(), frame.all_bodies);
  }
  if (stage.tile_block > 1) {
    caption += fmt::format("; tiles in blocks of {}", stage.tile_block);
  }
  return markup_text(caption);
}

std::string frame_svg(const Session& session, const Frame& frame, const Stage& stage,
                      const Focus& focus) {
  Area view = view_of(stage, std::array{&frame});
  const bool bounded = stage.size.x() > 0 || stage.solid_outside;
  if (!bounded) {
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
      world_svg(frame, stage, {view, scale, stage.y_down}, focus),
      bounded ? scenery_colour : "none", walled ? "" : R"( stroke-dasharray="2 5")",
      outer_width / 2, outer_height - 13, ink_colour);
}

}  // namespace

std::string picture_svg(const Session& session, const Focus& focus, std::size_t most_bytes) {
  constexpr std::size_t bytes_per_tile_run = 40;
  const Stage stage = stage_of(session.scenario(), most_bytes / 4 / bytes_per_tile_run + 1);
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
