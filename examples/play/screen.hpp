#pragma once

#include <SDL.h>

#include <invar2d/session.hpp>
#include <optional>
#include <string>
#include <vector>

/// A window that draws a session in lines.
class Screen {
 public:
  explicit Screen(const invar2d::Session& session);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  void draw(const invar2d::Session& session, const std::string& title);
  void zoom(double factor) { zoom_ *= factor; }
  /// Keeps the next body that can move in the middle, and none after the last.
  void follow_next(const invar2d::World& world);

 private:
  void draw_line(const std::vector<invar2d::Vec2>& points, bool closed);
  void draw_shape(const invar2d::Shape& shape, const invar2d::Pose& pose);
  void draw_tiles(const invar2d::TileMap& map);

  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
  // What the window shows at a zoom of 1.
  invar2d::Vec2 low_{0, 0};
  invar2d::Vec2 high_{0, 0};
  double down_ = 1;  ///< −1 if the world's y runs up the screen
  double zoom_ = 1;
  std::optional<invar2d::BodyId> followed_;
  // Of the frame that is being drawn.
  invar2d::Vec2 centre_{0, 0};
  invar2d::Vec2 half_window_{0, 0};
  double scale_ = 1;
};
