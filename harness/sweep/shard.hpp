#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace invar2d::harness {

/// Shard `index` of `count` takes every `count`-th run of a sweep, from run `index`.
struct Shard {
  std::uint64_t index = 0;
  std::uint64_t count = 1;

  bool operator==(const Shard&) const = default;
};

inline constexpr std::uint64_t max_shards = 1'000'000;

/// "K/N".
[[nodiscard]] std::string to_string(const Shard& shard);
[[nodiscard]] Shard parse_shard(std::string_view text);

/// The value of an environment variable, or null.
using Environment = std::function<const char*(const char* name)>;

/// This process's place under a CI server's parallel jobs, a Slurm job array, and `mpirun` or
/// `srun`. Nested launchers multiply the number of shards. Nothing if there is none of them.
[[nodiscard]] std::optional<Shard> detect_shard(const Environment& environment);

/// Puts the shard's index in place of each "{shard}".
[[nodiscard]] std::string with_shard(std::string path, const Shard& shard);

}  // namespace invar2d::harness
