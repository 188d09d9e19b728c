cmake_minimum_required(VERSION 3.22)
project(play LANGUAGES CXX)

find_package(invar2d REQUIRED)
find_package(SDL2 REQUIRED)

add_executable(play main.cpp keys.cpp screen.cpp)
target_link_libraries(play PRIVATE invar2d::harness SDL2::SDL2)
