# scripts/fuzz builds this with Clang, and gives the whole tree libFuzzer's coverage.
find_package(nlohmann_json REQUIRED)

add_executable(fuzz)
invar2d_configure(fuzz)
invar2d_add_folders(fuzz .)
target_include_directories(fuzz PRIVATE .. ${PROJECT_SOURCE_DIR}/sim ${PROJECT_SOURCE_DIR}/harness)
target_compile_definitions(fuzz PRIVATE INVAR2D_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz PRIVATE invar2d::harness nlohmann_json::nlohmann_json)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
