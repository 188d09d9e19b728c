# Gives a target the language level, the warnings and the floating-point rules of the project.
function(invar2d_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # The floating-point rules follow the host's flags, and so override them.
  if(MSVC)
    # 4068 and 5030 tell of the pragmas and attributes that are hints to GCC and Clang.
    target_compile_options(${target} PRIVATE /fp:precise /utf-8 /bigobj /permissive- /Zc:preprocessor
                           /wd4068 /wd5030 $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                           $<$<BOOL:${INVAR2D_WERROR}>:-Werror>)
    # GCC's vectoriser fuses multiplies and adds even with contraction off.
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
                           -fno-tree-vectorize -fno-tree-slp-vectorize)
  endif()
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
  elseif(EMSCRIPTEN)
    # Every refusal is an exception, which Emscripten would otherwise turn into an abort.
    target_compile_options(${target} PUBLIC -fwasm-exceptions)
    target_link_options(${target} PUBLIC -fwasm-exceptions)
  endif()
  target_compile_options(${target} PRIVATE ${invar2d_quick_options})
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

# invar2d_add_folders(TARGET FOLDER_OR_FILE... [UNIT NAME [RELEASE_OPTIONS OPTION...]])
#
# Adds those sources that the target does not have yet. A unity build compiles each folder as one
# unit, or all of these as the one UNIT, which may have options of its own in a release build. With
# INVAR2D_UNITY=WHOLE the target is one unit, which is the least work but takes 3 GB. Highway
# includes a *_simd.cpp file once for each instruction set, so those stay apart.
function(invar2d_add_folders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" UNIT RELEASE_OPTIONS)
  get_target_property(added ${target} SOURCES)
  set(includes "")
  foreach(path IN LISTS arg_UNPARSED_ARGUMENTS)
    string(MAKE_C_IDENTIFIER ${path} group)
    if(NOT path MATCHES "\\.cpp$")
      string(APPEND path /*.cpp)
    endif()
    file(GLOB sources CONFIGURE_DEPENDS ${path})
    list(REMOVE_ITEM sources ${added})
    target_sources(${target} PRIVATE ${sources})
    list(FILTER sources EXCLUDE REGEX "_simd\\.cpp$")
    if(INVAR2D_UNITY STREQUAL WHOLE)
      set(group whole)
    elseif(INVAR2D_UNITY AND arg_RELEASE_OPTIONS AND NOT MSVC)
      # CMake's unity groups cannot have options, so this unit is written below.
      set_source_files_properties(${sources} PROPERTIES HEADER_FILE_ONLY ON)
      foreach(source IN LISTS sources)
        string(APPEND includes "#include \"${source}\"\n")
      endforeach()
      continue()
    elseif(arg_UNIT)
      set(group ${arg_UNIT})
    endif()
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()

  if(includes)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/unity_${arg_UNIT}.cpp)
    file(CONFIGURE OUTPUT ${unit} CONTENT "@includes@" @ONLY)
    target_sources(${target} PRIVATE ${unit})
    set_source_files_properties(${unit} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                                COMPILE_OPTIONS "$<$<CONFIG:Release>:${arg_RELEASE_OPTIONS}>")
  endif()
endfunction()

# Precompiles the usual standard headers, Eigen and the given headers. That takes as long as reading
# them three times, so it is for targets of many units. GCC gives a unit the optimisation level of
# the precompiled header, so a source with a level of its own needs SKIP_PRECOMPILE_HEADERS.
function(invar2d_precompile target)
  if(invar2d_may_precompile)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <cmath> <functional> <map>
                              <memory> <optional> <span> <string> <vector> <Eigen/Core> ${ARGN})
  endif()
endfunction()
