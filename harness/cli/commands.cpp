#include "cli/commands.hpp"

namespace invar2d::harness {

std::vector<Command> all_commands() {
  return {
      run_command(),         //
      check_command(),       //
      verify_command(),      //
      replay_command(),      //
      diff_command(),        //
      sweep_command(),       //
      merge_command(),       //
      shrink_command(),      //
      audit_command(),       //
      profile_command(),     //
      list_command(),        //
      new_command(),         //
      schema_command(),      //
      completion_command(),  //
  };
}

}  // namespace invar2d::harness
