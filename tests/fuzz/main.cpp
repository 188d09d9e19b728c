// The hooks that libFuzzer calls. INVAR2D_FUZZ names the reader; scripts/fuzz sets it.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

#include "fuzz/mutations.hpp"
#include "fuzz/readers.hpp"
#include "io/errors.hpp"

namespace invar2d::fuzz {
namespace {

struct Reader {
  std::string_view name;
  void (*attempt)(const std::string&);
  std::string (*mutate)(const std::string&, std::uint64_t) = nullptr;
};

const Reader& chosen_reader() {
  static constexpr std::array<Reader, 12> readers{{{"json", try_json},
                                                   {"scenario", try_scenario, mutate_json},
                                                   {"inputs", try_inputs},
                                                   {"tiled", try_tiled, mutate_json},
                                                   {"tmx", try_tiled},
                                                   {"ldtk", try_ldtk, mutate_json},
                                                   {"layer", try_layer},
                                                   {"trace", try_trace},
                                                   {"sweep", try_sweep, mutate_json_lines},
                                                   {"baseline", try_baseline, mutate_json},
                                                   {"recording", try_recording, mutate_recording},
                                                   {"snapshot", try_snapshot, mutate_snapshot}}};
  static const char* const name = std::getenv("INVAR2D_FUZZ");
  const auto* found = std::find_if(readers.begin(), readers.end(), [](const Reader& reader) {
    return name != nullptr && reader.name == name;
  });
  expect(found != readers.end(), "INVAR2D_FUZZ names a reader");
  return *found;
}

std::string mutated(const std::string& bytes, unsigned seed) {
  // One change in ten is left to hit the frame of the file itself.
  if (chosen_reader().mutate == nullptr || seed % 10 == 0) {
    return mutate_bytes(bytes);
  }
  try {
    return chosen_reader().mutate(bytes, seed);
  } catch (const std::exception&) {
    return mutate_bytes(bytes);
  }
}

}  // namespace

void expect(bool holds, std::string_view property) {
  if (!holds) {
    std::cerr << "it does not hold that " << property << '\n';
    std::abort();
  }
}

std::string as_file(const std::string& bytes) {
  static const int file = memfd_create("input", 0);
  const auto size = static_cast<ssize_t>(bytes.size());
  expect(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == size,
         "a file can be kept in memory");
  return "/proc/self/fd/" + std::to_string(file);
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    chosen_reader().attempt(std::string(data, data + size));
  } catch (const harness::InputError& error) {
    expect(!error.cause().empty(), "a refusal has a cause");
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  const std::string bytes = mutated(std::string(data, data + size), seed).substr(0, most);
  return static_cast<std::size_t>(std::copy(bytes.begin(), bytes.end(), data) - data);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace invar2d::fuzz
