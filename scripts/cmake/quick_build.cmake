# What makes the project's own builds quicker, and changes no instruction. A host project has its
# own ways, and gets none of this.

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Another launcher may not cache a unit that has a precompiled header, and Clang's name the
  # folder in which they were made.
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(invar2d_may_precompile ON)
  endif()
  # Collecting its garbage takes GCC a fifteenth of its time. Without, a unit may take 2 GB.
  cmake_host_system_information(RESULT megabytes QUERY TOTAL_PHYSICAL_MEMORY)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  math(EXPR enough "4096 * ${cores}")
  if(megabytes GREATER enough AND NOT CMAKE_EXPORT_COMPILE_COMMANDS)  # Clang's tools warn of it
    set(invar2d_quick_options --param=ggc-min-heapsize=1048576)
  endif()
endif()

# A launcher of the user's own wins, and so does an empty one.
if(CMAKE_HOST_UNIX AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # Not cached, so that a build folder outlives the removal of ccache.
  find_program(ccache ccache NO_CACHE)
  if(ccache)
    # Without this setting, ccache passes over every unit that has a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${ccache})
  endif()
endif()
