cmake_minimum_required(VERSION 3.22)
project(world_test LANGUAGES CXX)

find_package(invar2d REQUIRED)
find_package(GTest REQUIRED)

add_executable(world_test world_test.cpp)
target_link_libraries(world_test PRIVATE invar2d::sim GTest::gmock GTest::gtest_main)

enable_testing()
add_test(NAME world_test COMMAND world_test)
