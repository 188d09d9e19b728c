#include "scenario/built_in.hpp"

#include <algorithm>

#include "io/embedded.hpp"
#include "io/text.hpp"

namespace invar2d::harness {

std::span<const EmbeddedFile> embedded_scenarios();

namespace {

std::string_view stem_of(const EmbeddedFile& file) {
  return file.name.substr(0, file.name.rfind('.'));
}

}  // namespace

std::vector<std::string> built_in_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_scenarios()) {
    names.emplace_back(stem_of(file));
  }
  std::sort(names.begin(), names.end(), natural_less);
  return names;
}

std::optional<std::string_view> built_in_text(std::string_view name) {
  for (const EmbeddedFile& file : embedded_scenarios()) {
    if (same_ignoring_case(stem_of(file), name)) {
      return file.bytes;
    }
  }
  return std::nullopt;
}

}  // namespace invar2d::harness
