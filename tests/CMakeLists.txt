find_package(GTest REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
include(GoogleTest)

# One program for the tests of sim/ or harness/, and in a unity build one unit: most of the time to
# compile a test goes to the headers of GoogleTest and Eigen.
function(invar2d_add_tests layer)
  set(target test_${layer})
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*/*.cpp)
  add_executable(${target} ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${layer})
  invar2d_configure(${target})
  target_include_directories(${target} PRIVATE . ${PROJECT_SOURCE_DIR}/${layer} ${PROJECT_SOURCE_DIR}/sim)
  # Optimising the tests' own code would take longer than running it.
  target_compile_options(${target} PRIVATE -O0)
  if(NOT INVAR2D_UNITY)
    invar2d_precompile(${target} <gmock/gmock.h> <gtest/gtest.h>)
  endif()
  target_compile_definitions(${target} PRIVATE INVAR2D_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE invar2d::${layer} GTest::gmock GTest::gtest_main
                        ${RAPIDCHECK_LIBRARY} ${ARGN})
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # Of a template that both have, the linker keeps the first copy. Without this, the core would
    # run on the unoptimised copies of the tests.
    target_link_options(${target} PRIVATE
                        LINKER:--whole-archive,$<TARGET_FILE:invar2d_sim>,--no-whole-archive)
  endif()
  gtest_discover_tests(${target} TEST_PREFIX ${layer}/ DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       NO_PRETTY_VALUES PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

find_package(hwy REQUIRED)
invar2d_add_tests(sim hwy::hwy)
# It must know the core's vector targets. Under -march=native Highway may refuse its default ones.
target_compile_definitions(test_sim PRIVATE $<TARGET_PROPERTY:invar2d_sim,COMPILE_DEFINITIONS>)
if(INVAR2D_HARNESS)
  find_package(fmt REQUIRED)
  invar2d_add_tests(harness fmt::fmt)
endif()
