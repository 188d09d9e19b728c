cmake_minimum_required(VERSION 3.22)
project(lander LANGUAGES CXX)

find_package(invar2d REQUIRED)

add_executable(lander lander.cpp)
target_link_libraries(lander PRIVATE invar2d::harness)
# A fused multiply-add would give the rules other bits on other machines.
target_compile_options(lander PRIVATE -ffp-contract=off -fno-tree-vectorize)

enable_testing()
add_test(NAME lands COMMAND lander check ${CMAKE_CURRENT_SOURCE_DIR}/lander.json)
