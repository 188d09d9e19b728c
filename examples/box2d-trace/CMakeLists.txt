cmake_minimum_required(VERSION 3.22)
project(box2d_trace LANGUAGES CXX)

find_path(BOX2D_2_INCLUDE_DIR box2d/b2_world.h REQUIRED) # Box2D 3 has another API
find_library(BOX2D_LIBRARY box2d REQUIRED)
add_executable(box2d-trace main.cpp)
target_link_libraries(box2d-trace PRIVATE ${BOX2D_LIBRARY})
