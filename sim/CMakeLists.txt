# Eigen 5 refuses a request for 3.4, and 3.4.0 refuses a range.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "invar2d needs Eigen 3.4 or later, but ${Eigen3_DIR} has ${Eigen3_VERSION}")
endif()
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(invar2d_sim STATIC)
add_library(invar2d::sim ALIAS invar2d_sim)
invar2d_configure(invar2d_sim)
invar2d_make_relocatable(invar2d_sim)
invar2d_add_folders(invar2d_sim math geometry collide collide/indexes UNIT collision)
invar2d_add_folders(invar2d_sim model ledger dynamics integrate joints solver contacts islands
                    continuous fracture UNIT dynamics)
invar2d_add_folders(invar2d_sim laws)
invar2d_add_folders(invar2d_sim world)
invar2d_precompile(invar2d_sim)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  invar2d_precompile(invar2d_sim <immintrin.h>)
endif()
target_include_directories(invar2d_sim
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(invar2d_sim SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(invar2d_sim PUBLIC Eigen3::Eigen)
if(INVAR2D_DISPATCH)
  find_package(hwy 1.0 REQUIRED)
  target_link_libraries(invar2d_sim PRIVATE hwy::hwy)
else()
  find_path(HWY_INCLUDE_DIR hwy/highway.h REQUIRED)
  target_include_directories(invar2d_sim SYSTEM PRIVATE ${HWY_INCLUDE_DIR})
  target_compile_definitions(invar2d_sim PRIVATE HWY_COMPILE_ONLY_STATIC)
  # Highway's assertions would call its library.
  target_compile_definitions(invar2d_sim PRIVATE HWY_IS_DEBUG_BUILD=0)
endif()
# The `dev` preset leaves everything else unoptimised.
target_compile_options(invar2d_sim PRIVATE $<$<CONFIG:Dev>:-O2>)
# Highway compiles each *_simd.cpp file for the baseline and for SSE4, AVX2 and AVX-512, or NEON.
# Its other targets add compile time and no speed, and GCC fails on AVX3_DL under -march=native.
target_compile_definitions(invar2d_sim PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# On x86 GCC clears and copies a contact with `rep stos`, whose start-up takes longer than the job.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(strategy vector_loop:2048:noalign,libcall:-1:noalign)
  target_compile_options(invar2d_sim PRIVATE -mmemset-strategy=${strategy} -mmemcpy-strategy=${strategy})
endif()
