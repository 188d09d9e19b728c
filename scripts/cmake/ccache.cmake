# Compiles through ccache where it is installed. A launcher of the user's own wins, and so does an
# empty one: -DCMAKE_CXX_COMPILER_LAUNCHER= turns ccache off.
if(NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # Not cached, so that a build folder outlives the removal of ccache.
  find_program(ccache ccache NO_CACHE)
  if(ccache)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${ccache})
  endif()
endif()
