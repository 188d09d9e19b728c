#include "screen.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

using invar2d::Vec2;

namespace {

constexpr int window_width = 960;
constexpr int window_height = 720;

/// The outline of all that is within `radius` of some convex points.
std::vector<Vec2> grown(const std::vector<Vec2>& core, double radius) {
  constexpr int directions = 48;
  std::vector<Vec2> outline;
  for (int k = 0; k < directions; ++k) {
    const Vec2 out = invar2d::rotated({1, 0}, 2 * std::numbers::pi * (k + 0.5) / directions);
    const auto farthest =
        std::ranges::max_element(core, {}, [&](const Vec2& point) { return point.dot(out); });
    outline.emplace_back(*farthest + radius * out);
  }
  return outline;
}

Vec2 tile_corner(const invar2d::TileMap& map, std::int64_t column, std::int64_t row) {
  return {static_cast<double>(column) * map.tile_width, static_cast<double>(row) * map.tile_height};
}

}  // namespace

Screen::Screen(const invar2d::Session& session) {
  const invar2d::World& world = session.world();
  const invar2d::WorldDef& def = world.def();
  const bool is_game = session.rules() != nullptr;
  down_ = def.gravity.y() > 0 || (def.gravity.y() == 0 && (is_game || def.tiles)) ? 1 : -1;
  if (def.tiles) {
    const invar2d::TileMap& map = *def.tiles;
    low_ = tile_corner(map, map.first_column, map.first_row);
    high_ = tile_corner(map, map.first_column + map.columns, map.first_row + map.rows);
  } else if (def.boundary != invar2d::Boundary::open ||
             (is_game && def.size != invar2d::WorldDef().size)) {
    high_ = def.size;
  } else {
    low_ = Vec2::Constant(world.bodies().empty() ? -1 : HUGE_VAL);
    high_ = -low_;
    for (const invar2d::BodyId body : world.bodies()) {
      const Vec2 reach = Vec2::Constant(world.shape(body).radius());
      low_ = low_.cwiseMin(world.state(body).position - reach);
      high_ = high_.cwiseMax(world.state(body).position + reach);
    }
  }
  if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
      SDL_CreateWindowAndRenderer(window_width, window_height, SDL_WINDOW_RESIZABLE, &window_,
                                  &renderer_) != 0) {
    throw std::runtime_error(std::string("cannot open a window: ") + SDL_GetError());
  }
}

Screen::~Screen() {
  SDL_DestroyRenderer(renderer_);
  SDL_DestroyWindow(window_);
  SDL_Quit();
}

void Screen::follow_next(const invar2d::World& world) {
  const std::vector<invar2d::BodyId> bodies = world.bodies();
  const auto next = std::ranges::find_if(bodies, [&](invar2d::BodyId body) {
    return (!followed_ || body.index > followed_->index) &&
           world.state(body).type != invar2d::BodyType::fixed;
  });
  followed_ = next == bodies.end() ? std::nullopt : std::optional(*next);
}

void Screen::draw_line(const std::vector<Vec2>& points, bool closed) {
  std::vector<SDL_FPoint> pixels;
  for (const Vec2& point : points) {
    const Vec2 at = half_window_ + (point - centre_).cwiseProduct(Vec2(scale_, scale_ * down_));
    if (!(at.cwiseAbs().maxCoeff() < 1e6)) {
      return;
    }
    pixels.push_back({static_cast<float>(at.x()), static_cast<float>(at.y())});
  }
  if (!pixels.empty() && (closed || pixels.size() == 1)) {
    pixels.push_back(pixels.front());
  }
  SDL_RenderDrawLinesF(renderer_, pixels.data(), static_cast<int>(pixels.size()));
}

void Screen::draw_shape(const invar2d::Shape& shape, const invar2d::Pose& pose) {
  for (const invar2d::Part& part : shape.parts()) {
    const Vec2 arm = invar2d::rotated(part.position.value_or(part.shape.centroid()), pose.angle);
    draw_shape(part.shape, {pose.position + arm, pose.angle + part.angle});
  }
  std::vector<Vec2> outline = shape.vertices();
  if (shape.is_circle()) {
    outline = grown({Vec2(0, 0)}, shape.radius());
    outline.insert(outline.end(), {outline.front(), Vec2(0, 0)});  // a spoke shows its turning
  } else if (shape.rounding() > 0) {
    outline = grown(outline, shape.rounding());
  }
  for (Vec2& point : outline) {
    point = pose.position + invar2d::rotated(point, pose.angle);
  }
  draw_line(outline, shape.kind() != invar2d::ShapeKind::chain || shape.is_loop());
}

void Screen::draw_tiles(const invar2d::TileMap& map) {
  const Vec2 tile(map.tile_width, map.tile_height);
  const invar2d::Shape block = invar2d::Shape::box(tile.x(), tile.y());
  const Vec2 low = (centre_ - half_window_ / scale_).cwiseMax(low_).cwiseQuotient(tile);
  const Vec2 high = (centre_ + half_window_ / scale_).cwiseMin(high_).cwiseQuotient(tile);
  for (auto row = std::llround(low.y() - 0.49); row < std::llround(high.y() + 0.49); ++row) {
    for (auto column = std::llround(low.x() - 0.49); column < std::llround(high.x() + 0.49);
         ++column) {
      if (map.solid(column, row)) {
        const std::size_t kind = map.kind(column, row);
        const auto shape = kind > 0 ? map.kinds[kind - 1].shape : std::nullopt;
        const Vec2 offset = shape ? shape->centroid() : Vec2(tile / 2);
        draw_shape(shape.value_or(block), {tile_corner(map, column, row) + offset});
      }
    }
  }
}

void Screen::draw(const invar2d::Session& session, const std::string& title) {
  const invar2d::World& world = session.world();
  int width = 0;
  int height = 0;
  SDL_GetRendererOutputSize(renderer_, &width, &height);
  half_window_ = Vec2(width, height) / 2;
  scale_ = 1.9 * zoom_ * half_window_.cwiseQuotient(high_ - low_).minCoeff();
  centre_ = followed_ && world.exists(*followed_) && world.audit().finite
                ? world.state(*followed_).position
                : Vec2((low_ + high_) / 2);

  SDL_SetRenderDrawColor(renderer_, 17, 21, 27, 255);
  SDL_RenderClear(renderer_);
  SDL_SetRenderDrawColor(renderer_, 135, 147, 163, 255);
  if (const Vec2 size = world.def().size; world.def().boundary != invar2d::Boundary::open) {
    draw_line({{0, 0}, {size.x(), 0}, size, {0, size.y()}}, true);
  }
  if (world.def().tiles) {
    draw_tiles(*world.def().tiles);
  }
  for (const invar2d::JointId joint : world.joints()) {
    draw_line({world.state(joint).anchor_a, world.state(joint).anchor_b}, false);
  }
  SDL_SetRenderDrawColor(renderer_, 86, 180, 233, 255);
  for (const invar2d::BodyId body : world.bodies()) {
    const invar2d::BodyState state = world.state(body);
    draw_shape(world.shape(body), {state.position, state.angle});
  }
  SDL_SetRenderDrawColor(renderer_, 228, 233, 240, 255);
  for (const invar2d::Figure& figure : session.figures()) {
    draw_line(figure.points, figure.closed);
  }
  SDL_RenderPresent(renderer_);
  SDL_SetWindowTitle(window_, title.c_str());
}
