#include "report/html/world_svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "report/html/joint_style.hpp"
#include "report/html/markup.hpp"
#include "report/html/outline.hpp"

namespace invar2d::harness {
namespace {

// From Okabe and Ito's colours, which the colour-blind tell apart. Vermilion is kept for blame.
constexpr std::array<const char*, tint_count> tint_colours{"#0072b2", "#009e73", "#cc79a7",
                                                           "#e69f00", "#56b4e9"};
constexpr const char* lit_colour = "#d55e00";
constexpr const char* tile_colour = "#c3cad3";
/// To either side, for a body that is longer than its torus.
constexpr double most_drawn_windings = 4;

std::string pixel_text(const Vec2& pixel) {
  return fmt::format("{:.2f},{:.2f} ", pixel.x(), pixel.y());
}

std::string points_text(std::span<const Vec2> points, const Projection& to) {
  std::string text;
  for (const Vec2& point : points) {
    text += point.allFinite() ? pixel_text(to(point)) : "";
  }
  return text.substr(0, text.size() - 1);
}

std::string circle_tag(const Vec2& pixel, double radius) {
  return fmt::format(R"(circle cx="{:.2f}" cy="{:.2f}" r="{:.2f}")", pixel.x(), pixel.y(), radius);
}

/// The shifts at which something shows: on a torus, at each seam that it lies across.
std::vector<Vec2> images_of(const Stage& stage, const Area& view, const Area& area) {
  const auto along = [&](double low, double high, double view_low, double view_high,
                         double period) {
    std::vector<double> shifts;
    if (stage.boundary != Boundary::wrap) {
      shifts.resize(high >= view_low && low <= view_high ? 1 : 0);
      return shifts;
    }
    const double first = std::ceil((view_low - high) / period);
    const double count = std::floor((view_high - low) / period) - first + 1;
    for (int k = 0; k < std::min(count, 2 * most_drawn_windings + 1); ++k) {
      shifts.push_back((first + k) * period);
    }
    return shifts;
  };
  std::vector<Vec2> shifts;
  for (const double x : along(area.left, area.right, view.left, view.right, stage.size.x())) {
    for (const double y : along(area.low, area.high, view.low, view.high, stage.size.y())) {
      shifts.emplace_back(x, y);
    }
  }
  return shifts;
}

/// Of a solid that is not a disc.
std::string solid_path(const Outline& outline, const Projection& to) {
  if (outline.rounding == 0) {
    return "M" + points_text(outline.points, to) + "z";
  }
  const std::string arc =
      fmt::format("A{0:.2f},{0:.2f} 0 0 {1} ", outline.rounding * to.scale, to.y_down ? 1 : 0);
  std::string path;
  for (std::size_t k = 0; k < outline.points.size(); ++k) {
    const auto at = [&](const Vec2& direction) {
      return pixel_text(to(outline.points[k] + outline.rounding * direction));
    };
    const std::size_t before = (k + outline.edges() - 1) % outline.edges();
    const Vec2 sum = outline.normal(before) + outline.normal(k);
    // In two halves, as the ends of a half circle say too little about its centre.
    const Vec2 middle = sum + outline.edge(before).normalized() - outline.edge(k).normalized();
    path += fmt::format("{0}{1}{2}{3}{2}{4}", k == 0 ? "M" : "L", at(outline.normal(before)), arc,
                        at(middle.normalized()), at(outline.normal(k)));
  }
  return path + "z";
}

/// An element's name, and the attributes of its geometry.
std::string outline_tag(const Outline& outline, const Projection& to) {
  if (outline.is_disc()) {
    return circle_tag(to(outline.points[0]), std::max(outline.rounding * to.scale, 0.6));
  }
  if (outline.rounding > 0) {
    return fmt::format(R"(path d="{}")", solid_path(outline, to));
  }
  return fmt::format(R"({} points="{}")",
                     outline.form == Outline::Form::line ? "polyline" : "polygon",
                     points_text(outline.points, to));
}

/// `radius` is that of their shape. Nothing if that is too small to bear them.
std::string marks_svg(std::span<const SurfaceMark> marks, const Pose& pose, double radius,
                      const Projection& to, const char* colour) {
  const double size = std::min(4.0, radius * to.scale / 3) / to.scale;
  std::string svg;
  for (const SurfaceMark& mark : size* to.scale >= 2 ? marks : marks.first(0)) {
    const bool carries = mark.kind == SurfaceMark::Kind::conveyor;
    const Vec2 ahead = size * rotated(mark.direction, pose.angle);
    const Vec2 aside = (carries ? 0.7 : 1) * Vec2(-ahead.y(), ahead.x());
    const Vec2 base =
        pose.position + rotated(mark.point, pose.angle) - (carries ? 0.7 : 1.3) * ahead;
    const std::array<Vec2, 3> corners{base + aside, base + (carries ? 1.4 : 1) * ahead,
                                      base - aside};
    svg += fmt::format(R"(<path class="{}" d="M{}{}" stroke="{}" fill="{}" fill-opacity="1"/>)",
                       carries ? "conveyor" : "one-way", points_text(corners, to),
                       carries ? "z" : "", colour, carries ? colour : "none");
  }
  return svg;
}

std::string tiles_svg(const Stage& stage, const Projection& to) {
  std::string solid;
  std::string one_way;
  std::string lines;
  std::string marks;
  for (const Area& run : stage.tiles) {
    const Vec2 far = to({run.right, run.high});
    const Vec2 near = to({run.left, run.low});
    solid += fmt::format("M{}H{:.2f}V{:.2f}H{:.2f}z", pixel_text(near), far.x(), far.y(), near.x());
  }
  for (const ShapedTiles& kind : stage.shaped_tiles) {
    for (const Vec2& place : kind.places) {
      for (const Outline& outline : outlines_of(kind.shape, {place})) {
        (outline.form != Outline::Form::solid ? lines
         : kind.marks.empty()                 ? solid
                                              : one_way) += solid_path(outline, to);
      }
      marks += marks_svg(kind.marks, {place}, kind.shape.radius(), to, scenery_colour);
    }
  }
  const auto path = [](const std::string& data, std::string_view style) {
    return data.empty() ? ""
                        : fmt::format("<path d=\"{}\" fill=\"{}\"{}/>\n", data, tile_colour, style);
  };
  return path(solid, "") + path(one_way, R"( fill-opacity="0.5")") +
         path(lines, fmt::format(R"( fill-opacity="0" stroke="{}")", scenery_colour)) + marks;
}

std::string body_svg(const Actor& actor, const Pose& pose, const Projection& to, bool lit) {
  const char* const own =
      actor.role.type == BodyType::fixed ? scenery_colour : tint_colours[actor.tint];
  const char* const colour = lit ? lit_colour : own;
  const double radius = actor.radius * to.scale;
  std::string svg;
  for (const Outline& outline : outlines_of(actor, pose)) {
    const bool senses = actor.role.sensor || outline.sensor;
    const bool is_line = outline.form != Outline::Form::solid;
    const std::string tag = outline_tag(outline, to);
    svg += fmt::format(R"(<{} fill="{}" stroke="{}"{}{}><title>{}</title></{}>)", tag,
                       is_line ? "none" : colour, colour,
                       senses ? R"( fill-opacity="0" stroke-dasharray="4 3")" : "",
                       radius < 4 ? R"( stroke-width="0.6")" : "",
                       markup_text(actor.name + (outline.name.empty() ? "" : ": " + outline.name)),
                       tag.substr(0, tag.find(' ')));
  }
  svg += marks_svg(marks_of(actor), pose, actor.radius, to, colour);
  if (lit) {
    svg += fmt::format(R"(<{} class="lit" fill="none" stroke="{}" stroke-dasharray="5 4"/>)",
                       circle_tag(to(pose.position), radius + 6), lit_colour);
  }
  return svg + "\n";
}

/// As `jointLine` in report/web/joints.js.
std::vector<Vec2> joint_line(const SeenJoint& joint, const Projection& to) {
  constexpr int pieces = 16;
  const JointStyle::Line line = joint_style(joint.type).line;
  const Vec2 chord = joint.anchors[1] - joint.anchors[0];
  const double spare = joint.length * joint.length - chord.squaredNorm();
  const bool hangs =
      line == JointStyle::Line::rope && joint.force == 0 && spare > 1e-4 * chord.squaredNorm();
  if (!hangs && line != JointStyle::Line::coil) {
    return {joint.anchors[0], joint.anchors[1]};
  }
  const Vec2 down(0, to.y_down ? 1 : -1);
  const Vec2 across = chord.norm() > 0 ? Vec2(Vec2(-chord.y(), chord.x()) / chord.norm()) : down;
  const Vec2 aside = across.dot(down) < 0 ? Vec2(-across) : across;
  std::vector<Vec2> points;
  for (int k = 0; k <= pieces; ++k) {
    const double share = static_cast<double>(k) / pieces;
    const double turn = k < 3 || k > pieces - 3 ? 0 : 1 - 2 * (k % 2);
    const double offset = hangs ? std::sqrt(3 * spare) * share * (1 - share) : turn * 5 / to.scale;
    points.emplace_back(joint.anchors[0] + share * chord + offset * aside);
  }
  return points;
}

std::string pin_svg(JointStyle::Pin pin, const Vec2& pixel, double size) {
  switch (pin) {
    case JointStyle::Pin::square:
      return fmt::format(R"(<path d="M{0}h{1:.2f}v{1:.2f}h-{1:.2f}z" fill="#fff"/>)",
                         pixel_text(pixel - Vec2(size, size)), 2 * size);
    case JointStyle::Pin::cross:
      return fmt::format(R"(<path d="M{}m-5,0h10m-5,-5v10"/>)", pixel_text(pixel));
    case JointStyle::Pin::hub:
      return fmt::format("<{}/>", circle_tag(pixel, 2 * size));
    case JointStyle::Pin::round:
      break;
  }
  return fmt::format(R"(<{} fill="#fff"/>)", circle_tag(pixel, size));
}

/// What `draw(points)` gives for each image of the points.
template <typename Draw>
std::string at_each_image(std::span<const Vec2> points, const Stage& stage, const Projection& to,
                          const Draw& draw) {
  Area area;
  for (const Vec2& point : points) {
    area.cover(point);
  }
  std::string svg;
  for (const Vec2& shift : images_of(stage, to.view, area)) {
    std::vector<Vec2> image(points.begin(), points.end());
    for (Vec2& point : image) {
      point += shift;
    }
    svg += draw(image);
  }
  return svg;
}

std::string joint_svg(const SeenJoint& joint, double pin_size, const Stage& stage,
                      const Projection& to) {
  if (!joint.anchors[0].allFinite() || !joint.anchors[1].allFinite()) {
    return "";
  }
  const JointStyle style = joint_style(joint.type);
  return at_each_image(joint_line(joint, to), stage, to, [&](const std::vector<Vec2>& line) {
    return fmt::format("<g><title>{}{}{}</title><polyline points=\"{}\"{}/>{}{}</g>\n", style.name,
                       joint.name.empty() ? "" : " ", markup_text(joint.name),
                       points_text(line, to),
                       style.line == JointStyle::Line::pull ? R"( stroke-dasharray="2 4")" : "",
                       pin_svg(style.pins[1], to(line.back()), pin_size),
                       pin_svg(style.pins[0], to(line.front()), pin_size));
  });
}

std::string lines_svg(const Frame& frame, const Stage& stage, const Projection& to,
                      std::span<const JointBreak> breaks) {
  std::string svg;
  std::unordered_map<std::uint64_t, double> radii;
  for (const Sighting& body : frame.bodies) {
    radii[body.actor->key] = body.actor->radius;
  }
  for (const SeenJoint& joint : frame.joints) {
    // Pins shrink with their bodies, which they would otherwise hide.
    double pin_size = 2.5;
    for (const std::uint64_t body : joint.bodies) {
      if (radii.contains(body)) {
        pin_size = std::clamp(radii[body] * to.scale / 4, 0.5, pin_size);
      }
    }
    svg += joint_svg(joint, pin_size, stage, to);
  }
  for (const SeenFigure& figure : frame.figures) {
    svg += at_each_image(figure.points, stage, to, [&](const std::vector<Vec2>& line) {
      return fmt::format("<{} points=\"{}\"/>\n", figure.closed ? "polygon" : "polyline",
                         points_text(line, to));
    });
  }
  for (const JointBreak& event : breaks) {
    svg += at_each_image({&event.point, 1}, stage, to, [&](const std::vector<Vec2>& point) {
      return fmt::format(
          R"(<path class="break" d="M{}m-5,-5l10,10m0,-10l-10,10" stroke-width="2"/>)",
          pixel_text(to(point[0])));
    });
  }
  return fmt::format("<g fill=\"none\" stroke=\"{}\" stroke-width=\"1.2\">\n{}</g>\n", ink_colour,
                     svg);
}

}  // namespace

std::string world_svg(const Frame& frame, const Stage& stage, const Projection& to,
                      const Focus& focus, std::span<const JointBreak> breaks) {
  std::string svg = tiles_svg(stage, to) + "<g fill-opacity=\"0.25\">\n";
  for (const Sighting& body : frame.bodies) {
    const Actor& actor = *body.actor;
    for (const Vec2& shift : images_of(stage, to.view, bounds_of(body))) {
      svg +=
          body_svg(actor, {body.position() + shift, body.angle()}, to, focus.is_about(actor.name));
    }
  }
  return svg + "</g>\n" + lines_svg(frame, stage, to, breaks);
}

}  // namespace invar2d::harness
