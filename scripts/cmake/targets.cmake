# Gives a target the language level, the warnings and the floating-point rules of the project.
function(invar2d_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                         $<$<BOOL:${INVAR2D_WERROR}>:-Werror>)
  # These follow the host's flags, and so override them. GCC's vectoriser fuses multiplies and adds
  # even with contraction off.
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
                         -fno-tree-vectorize -fno-tree-slp-vectorize)
  if(INVAR2D_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  else()
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  endif()
endfunction()

# Lets a static library go into a shared one, at no cost in speed.
function(invar2d_make_relocatable target)
  # The `dev` preset has no shared library.
  if(NOT CMAKE_BUILD_TYPE STREQUAL Dev)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                          CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  endif()
endfunction()

# Adds the sources of some folders, each folder as one unity group. With INVAR2D_UNITY=WHOLE they are
# all one, which is the least work but takes 3 GB. Highway includes a *_simd.cpp file once for each
# instruction set, so those stay apart.
function(invar2d_add_folders target)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    list(FILTER sources EXCLUDE REGEX "_simd\\.cpp$")
    string(MAKE_C_IDENTIFIER ${folder} group)
    if(INVAR2D_UNITY STREQUAL WHOLE)
      set(group whole)
    endif()
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
