#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

namespace invar2d::harness {

/// The architecture and, if the system tells it, the model.
[[nodiscard]] std::string cpu_name();

/// How many cores' worth of time a container grants this process, rounded up, if it is limited.
[[nodiscard]] std::optional<std::size_t> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace invar2d::harness
