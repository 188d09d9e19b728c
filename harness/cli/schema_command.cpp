#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "games/all_games.hpp"
#include "rules/game.hpp"
#include "scenario/format.hpp"

namespace invar2d::harness {
namespace {

Exit print_schema(const Invocation& invocation) {
  invocation.console.print(
      dump_pretty(scenario_schema(describe_games(all_games(invocation.games)))));
  return Exit::passed;
}

}  // namespace

Command schema_command() {
  return {"schema",
          "",
          "print the JSON Schema of scenario files, for an editor",
          "schema > invar2d.schema.json",
          {},
          print_schema};
}

}  // namespace invar2d::harness
