#include <csignal>
#include <cstdio>
#include <invar2d/cli.hpp>

int main(int argc, char** argv) {
  const int code = invar2d::run_cli(argc, argv);
#ifndef _WIN32
  constexpr int shell_signal_base = 128;
  // A shell stops its loop at Ctrl-C only if the program dies by the signal.
  if (code > shell_signal_base) {
    std::fflush(nullptr);
    std::raise(code - shell_signal_base);
  }
#endif
  return code;
}
