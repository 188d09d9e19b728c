find_package(benchmark REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(TBB REQUIRED)
# Only version 2.4 has this header.
find_path(BOX2D_2_INCLUDE_DIR box2d/b2_world.h)
find_library(BOX2D_LIBRARY box2d)
find_library(CHIPMUNK_LIBRARY chipmunk)

add_library(benchmark_common OBJECT workloads.cpp crowds.cpp quality.cpp engine.cpp)
invar2d_configure(benchmark_common)
target_link_libraries(benchmark_common PUBLIC invar2d::sim benchmark::benchmark)

# Takes the harness's thread pool as source, so that tuning the core builds nothing else.
add_library(benchmark_ours OBJECT invar2d_engine.cpp ${PROJECT_SOURCE_DIR}/harness/session/threads.cpp
                                  ${PROJECT_SOURCE_DIR}/harness/platform/posix/machine.cpp)
invar2d_configure(benchmark_ours)
target_include_directories(benchmark_ours PRIVATE ${PROJECT_SOURCE_DIR}/harness)
target_compile_options(benchmark_ours PRIVATE $<$<CONFIG:Dev>:-O2>)
target_compile_definitions(benchmark_ours PRIVATE INVAR2D_TBB)
target_link_libraries(benchmark_ours PUBLIC benchmark_common TBB::tbb)

add_executable(benchmark_invar2d)
target_link_libraries(benchmark_invar2d PRIVATE
  benchmark_common benchmark_ours benchmark::benchmark_main)

# The same, beside whichever peers are installed.
add_executable(benchmark_engines)
invar2d_configure(benchmark_engines)
target_link_libraries(benchmark_engines PRIVATE
  benchmark_common benchmark_ours benchmark::benchmark_main)
if(BOX2D_2_INCLUDE_DIR AND BOX2D_LIBRARY)
  target_sources(benchmark_engines PRIVATE box2d_engine.cpp)
  target_link_libraries(benchmark_engines PRIVATE ${BOX2D_LIBRARY})
endif()
if(CHIPMUNK_LIBRARY)
  target_sources(benchmark_engines PRIVATE chipmunk_engine.cpp)
  target_link_libraries(benchmark_engines PRIVATE ${CHIPMUNK_LIBRARY})
endif()

# A program of its own, as the two versions of Box2D share their names.
find_package(box2d 3.2 CONFIG QUIET)
if(box2d_FOUND)
  add_executable(benchmark_box2d3 box2d3_engine.cpp)
  invar2d_configure(benchmark_box2d3)
  target_link_libraries(benchmark_box2d3 PRIVATE benchmark_common box2d::box2d benchmark::benchmark_main)
endif()

add_executable(benchmark_scene write_scene.cpp)
invar2d_configure(benchmark_scene)
target_link_libraries(benchmark_scene PRIVATE benchmark_common nlohmann_json::nlohmann_json)

add_executable(benchmark_step_and_read step_and_read.cpp)
invar2d_configure(benchmark_step_and_read)
target_link_libraries(benchmark_step_and_read PRIVATE invar2d::sim benchmark::benchmark)

if(INVAR2D_HARNESS)
  find_package(fmt 8 REQUIRED)
  add_executable(benchmark_audit audit_trace.cpp)
  invar2d_configure(benchmark_audit)
  target_include_directories(benchmark_audit PRIVATE ${PROJECT_SOURCE_DIR}/harness ${PROJECT_SOURCE_DIR}/sim)
  target_link_libraries(benchmark_audit PRIVATE invar2d::harness fmt::fmt benchmark::benchmark_main)
endif()
