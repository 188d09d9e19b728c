#include "platform/streams.hpp"

#include <filesystem>

#include "platform/paths.hpp"

namespace invar2d::harness {

bool is_stream(const std::string& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(as_path(path), error);
  return names_stream(path) ||
         (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status));
}

}  // namespace invar2d::harness
