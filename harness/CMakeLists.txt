find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

add_library(invar2d_harness STATIC)
add_library(invar2d::harness ALIAS invar2d_harness)
invar2d_configure(invar2d_harness)
invar2d_make_relocatable(invar2d_harness)
# Two units, as each reads and instantiates much the same templates. The first has the loops over
# bytes, bodies and steps. The second mostly puts text together, and is not worth optimising fully.
# Of a template that both have, the linker keeps the copy that it meets first. So `run_cli`, which
# it looks for first, is in the optimised unit.
invar2d_add_folders(invar2d_harness platform io level scenario scenario/placement rules games checks
                    session recording host trace verify audit diff cli/cli.cpp UNIT hot)
invar2d_add_folders(invar2d_harness sweep shrink profile report/text report/plot report/ci
                    report/html cli UNIT cold RELEASE_OPTIONS -Og)
if(WIN32)
  # In no unit with the rest, whose names <windows.h> would take for its macros.
  file(GLOB system_calls CONFIGURE_DEPENDS platform/windows/*.cpp)
  target_sources(invar2d_harness PRIVATE ${system_calls})
  set_source_files_properties(${system_calls} PROPERTIES UNITY_GROUP windows)
else()
  invar2d_add_folders(invar2d_harness platform/posix UNIT hot)
endif()
if(NOT INVAR2D_UNITY)
  invar2d_precompile(invar2d_harness <filesystem> <fmt/format.h> <nlohmann/json.hpp>)
endif()
target_include_directories(invar2d_harness
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/sim)
target_include_directories(invar2d_harness SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(invar2d_harness
  PUBLIC invar2d::sim
  PRIVATE nlohmann_json::nlohmann_json $<BUILD_INTERFACE:CLI11::CLI11> ZLIB::ZLIB EXPAT::EXPAT
          ${ZSTD_LIBRARY}
          # Most builds of fmt for Windows are MSVC's, to which MinGW cannot link.
          $<IF:$<BOOL:${MINGW}>,fmt::fmt-header-only,fmt::fmt>)
if(WIN32)
  target_compile_definitions(invar2d_harness PRIVATE XXH_INLINE_ALL)
else()
  find_library(XXHASH_LIBRARY xxhash REQUIRED)
  target_link_libraries(invar2d_harness PRIVATE ${XXHASH_LIBRARY})
endif()
if(INVAR2D_TBB)
  find_package(TBB REQUIRED)
  target_link_libraries(invar2d_harness PRIVATE TBB::tbb)
  target_compile_definitions(invar2d_harness PRIVATE INVAR2D_TBB)
endif()
target_compile_definitions(invar2d_harness PRIVATE INVAR2D_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE built_ins CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/*.json)
file(GLOB_RECURSE faults ${PROJECT_SOURCE_DIR}/scenarios/faults/*.json)
list(REMOVE_ITEM built_ins ${faults})
invar2d_embed(invar2d_harness embedded_scenarios ${built_ins})
file(GLOB web_files CONFIGURE_DEPENDS report/web/*.html report/web/*.css report/web/*.js)
invar2d_embed(invar2d_harness embedded_web_files ${web_files})
if(CMAKE_BUILD_TYPE STREQUAL Dev)
  # Unoptimised, placing a large population takes longer than running it.
  file(GLOB placing scenario/placement/*.cpp)
  set_source_files_properties(${placing} PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endif()

add_executable(invar2d main.cpp)
invar2d_configure(invar2d)
target_link_libraries(invar2d PRIVATE invar2d::harness)
set_target_properties(invar2d PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(WIN32)
  enable_language(RC)
  target_sources(invar2d PRIVATE platform/windows/program.$<IF:$<BOOL:${MSVC}>,manifest,rc>)
endif()
