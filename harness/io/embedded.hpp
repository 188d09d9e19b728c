#pragma once

#include <span>
#include <string_view>

namespace invar2d::harness {

/// A file that `invar2d_embed` (scripts/cmake/embed.cmake) built into the program.
struct EmbeddedFile {
  std::string_view name;  ///< without its folder
  std::string_view bytes;
};

}  // namespace invar2d::harness
