#pragma once

namespace invar2d {

/// The whole command line. Returns the exit code.
int run_cli(int argc, const char* const* argv);

}  // namespace invar2d
