#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "io/document.hpp"
#include "io/text_file.hpp"
#include "scenario/built_in.hpp"

namespace invar2d::harness {
namespace {

Exit list_built_ins(const Invocation& invocation) {
  const std::vector<std::string> names = built_in_names();
  std::size_t width = 0;
  for (const std::string& name : names) {
    width = std::max(width, name.size());
  }
  Json scenarios = Json::array();
  std::string table;
  for (const std::string& name : names) {
    const Document document(decode_text(built_in_text(name).value_or("")), name);
    const Value value = document.root().find("description");
    const std::string description = value ? value.text() : "";
    scenarios.push_back({{"name", name}, {"description", description}});
    table += fmt::format("{:{}}  {}\n", name, width, description);
  }
  invocation.console.show({{"scenarios", scenarios}}, table);
  return Exit::passed;
}

}  // namespace

Command list_command() {
  return {"list", "", "list the built-in scenarios", "list", {}, list_built_ins};
}

}  // namespace invar2d::harness
