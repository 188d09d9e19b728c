#pragma once

// What is known of the system before the program runs. The other headers here say what it is asked,
// and posix/ and windows/ ask it. No other folder calls the system itself.

namespace invar2d::harness {

#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

/// Between the folders of `PATH`.
inline constexpr char search_path_separator = on_windows ? ';' : ':';
/// What a shell adds to the name of a program to find its file.
inline constexpr const char* program_ending = on_windows ? ".exe" : "";

}  // namespace invar2d::harness
