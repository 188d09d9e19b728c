#pragma once

#include <cstdint>
#include <string>

namespace invar2d::fuzz {

/// By libFuzzer's own mutations.
[[nodiscard]] std::string mutate_bytes(std::string bytes);

// These change a value and keep the syntax, checksums and compression around it sound, which
// chance would seldom do. They throw if the file is damaged already.

[[nodiscard]] std::string mutate_json(const std::string& bytes, std::uint64_t seed);
[[nodiscard]] std::string mutate_json_lines(const std::string& bytes, std::uint64_t seed);
[[nodiscard]] std::string mutate_recording(const std::string& bytes, std::uint64_t seed);
[[nodiscard]] std::string mutate_snapshot(const std::string& bytes, std::uint64_t seed);

}  // namespace invar2d::fuzz
