#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace invar2d::harness {

/// Makes sure that they carry bytes as they are, and nothing else.
void prepare_standard_streams();
/// UTF-8, to standard output or standard error. False on failure, with `errno` set.
[[nodiscard]] bool write_text(std::FILE* stream, std::string_view text);
/// Whether a person watches it, on a terminal that can show colours.
[[nodiscard]] bool is_terminal(std::FILE* stream);

/// Whether the path names a device, a pipe or a stream that is open already.
[[nodiscard]] bool is_stream(const std::string& path);
/// Whether the name alone says so, even if the stream leads to a plain file.
[[nodiscard]] bool names_stream(const std::string& path);
/// Whether it may be empty when it is opened a second time.
[[nodiscard]] bool is_pipe(const std::string& path);

}  // namespace invar2d::harness
