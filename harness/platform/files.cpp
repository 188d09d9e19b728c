#include "platform/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <filesystem>

#include "platform/paths.hpp"

namespace invar2d::harness {

std::string replacement_name(const std::string& target, std::uint64_t process, int attempt) {
  // Beside the target, as only a rename within one file system happens all at once.
  const std::filesystem::path folder = as_path(target).parent_path();
  return (folder / as_path(fmt::format(".invar2d-{}-{}.tmp", process, attempt))).string();
}

bool replace_file(const std::string& replacement, const std::string& target) {
  std::error_code error;
  std::filesystem::rename(as_path(replacement), as_path(target), error);
  errno = error.default_error_condition().value();
  return !error;
}

}  // namespace invar2d::harness
