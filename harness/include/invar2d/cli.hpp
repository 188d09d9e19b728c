#pragma once

#include <invar2d/rules.hpp>
#include <vector>

namespace invar2d {

/// The whole command line. Scenarios may name the given games as well as the built-in ones.
/// Returns the exit code, which after a signal is 128 plus its number.
int run_cli(int argc, const char* const* argv, const std::vector<GameType>& games = {});

}  // namespace invar2d
