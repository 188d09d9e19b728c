cmake_minimum_required(VERSION 3.22)
project(engine_games LANGUAGES CXX)

find_path(BOX2D_2_INCLUDE_DIR box2d/b2_world.h REQUIRED) # Box2D 3 has another API
find_library(BOX2D_LIBRARY box2d REQUIRED)
find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)
add_executable(play
  asteroids.cpp box2d_engine.cpp chipmunk_engine.cpp pile.cpp play.cpp pool.cpp world.cpp)
set_target_properties(play PROPERTIES UNITY_BUILD ON)
target_compile_features(play PRIVATE cxx_std_20)
target_link_libraries(play PRIVATE ${BOX2D_LIBRARY} ${CHIPMUNK_LIBRARY})
