#include "platform/streams.hpp"

#include <fcntl.h>
#include <io.h>

#include <array>

#include "platform/paths.hpp"
#include "platform/windows/win32.hpp"

namespace invar2d::harness {

namespace {

HANDLE handle_of(std::FILE* stream) {
  return GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

}  // namespace

void prepare_standard_streams() {
  // As text, a recording in a pipe would be damaged, and a report would differ between systems.
  for (std::FILE* stream : {stdin, stdout, stderr}) {
    _setmode(_fileno(stream), _O_BINARY);
  }
}

bool write_text(std::FILE* stream, std::string_view text) {
  auto* const handle = handle_of(stream);
  DWORD unused = 0;
  if (GetConsoleMode(handle, &unused) == 0) {
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size();
  }
  // Bytes would be shown in the console's code page, which belongs to the shell.
  const std::wstring wide = utf16_of(text);
  return WriteConsoleW(handle, wide.data(), static_cast<DWORD>(wide.size()), &unused, nullptr) != 0;
}

bool is_terminal(std::FILE* stream) {
  auto* const handle = handle_of(stream);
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
