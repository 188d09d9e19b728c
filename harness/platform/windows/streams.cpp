#include "platform/streams.hpp"

#include <fcntl.h>
#include <io.h>

#include <array>

#include "platform/paths.hpp"
#include "platform/windows/win32.hpp"

namespace invar2d::harness {
namespace {

/// The code page is the console's, and so the shell's, which must get its own back.
class Utf8Console {
 public:
  Utf8Console() : earlier_(GetConsoleOutputCP()) { SetConsoleOutputCP(CP_UTF8); }
  Utf8Console(const Utf8Console&) = delete;
  Utf8Console& operator=(const Utf8Console&) = delete;
  ~Utf8Console() { SetConsoleOutputCP(earlier_); }

 private:
  UINT earlier_;
};

}  // namespace

void prepare_standard_streams() {
  static const Utf8Console console;
  // As text, a recording in a pipe would be damaged, and a report would differ between systems.
  for (std::FILE* stream : {stdin, stdout, stderr}) {
    _setmode(_fileno(stream), _O_BINARY);
  }
}

bool is_terminal(std::FILE* stream) {
  auto* const handle = GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(handle, &mode) != 0 &&
         SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

bool names_stream(const std::string& path) {
  if (path == "/dev/stdin" || path == "/dev/stdout" || path == "/dev/stderr") {
    return true;
  }
  // NUL, CON and the pipes are all under \\.\ once they are spelt out.
  std::array<wchar_t, MAX_PATH> full{};
  GetFullPathNameW(as_path(path).c_str(), MAX_PATH, full.data(), nullptr);
  return std::wstring_view(full.data()).starts_with(LR"(\\.\)");
}

bool is_pipe(const std::string& path) { return names_stream(path); }

}  // namespace invar2d::harness
