#pragma once

// scripts/mutate puts this before every unit of its copy of the core.

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace invar2d::mutation {

/// Tells on standard error that the run has come to the chosen fault.
inline bool is_chosen(const char* name) {
  static const char* const chosen = std::getenv("INVAR2D_FAULT");
  if (chosen == nullptr || std::strcmp(chosen, name) != 0) {
    return false;
  }
  std::fprintf(stderr, "reached fault %s\n", name);
  return true;
}

}  // namespace invar2d::mutation

/// Each site asks once, as some are in the innermost loops.
#define INVAR2D_FAULT(name)                                      \
  ([] {                                                          \
    static const bool on = ::invar2d::mutation::is_chosen(name); \
    return on;                                                   \
  }())
