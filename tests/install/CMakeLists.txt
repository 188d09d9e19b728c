# A user's project, for scripts/test-install. It fetches invar2d if it is told from where.
cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(invar2d GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(invar2d)
else()
  find_package(invar2d 0.1 REQUIRED)
endif()

add_executable(host host.cpp)
target_link_libraries(host PRIVATE invar2d::harness)
