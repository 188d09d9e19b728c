#include "platform/streams.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string_view>

namespace invar2d::harness {
namespace {

/// Such a name stands for a stream that is open already, even if that leads to a plain file.
bool names_open_stream(const std::string& path) {
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

}  // namespace

void reserve_standard_streams() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) {
      open("/dev/null", O_RDONLY);
    }
  }
}

bool is_terminal(std::FILE* stream) {
  const char* terminal = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 && terminal != nullptr && std::string_view(terminal) != "dumb";
}

bool is_stream(const std::string& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  return names_open_stream(path) ||
         (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status));
}

std::FILE* open_stream(const std::string& path) {
  if (path == "/dev/stdout" || path == "/dev/stderr") {
    return fdopen(dup(path == "/dev/stdout" ? STDOUT_FILENO : STDERR_FILENO), "wb");
  }
  return std::fopen(path.c_str(), "ab");
}

}  // namespace invar2d::harness
