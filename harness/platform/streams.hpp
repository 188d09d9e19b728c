#pragma once

#include <cstdio>
#include <string>

namespace invar2d::harness {

/// Fills the place of each standard stream that is closed. The first file to be opened would
/// otherwise take it, and get its text.
void reserve_standard_streams();
/// Whether a person watches it, on a terminal that can show colours.
[[nodiscard]] bool is_terminal(std::FILE* stream);

/// Whether the path names a device, a pipe or a stream that is open already.
[[nodiscard]] bool is_stream(const std::string& path);
/// For writing. Shares the position of the process's own streams, so that neither writes over the
/// other. Null on failure, with `errno` set.
[[nodiscard]] std::FILE* open_stream(const std::string& path);

}  // namespace invar2d::harness
