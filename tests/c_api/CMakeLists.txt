enable_language(C)
add_executable(test_c_api c_api_test.c)
set_target_properties(test_c_api PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(test_c_api PRIVATE -Wall -Wextra -Wpedantic
                       $<$<BOOL:${INVAR2D_WERROR}>:-Werror>)
target_link_libraries(test_c_api PRIVATE invar2d::c m)
add_test(NAME c_api/c COMMAND test_c_api)

if(INVAR2D_HARNESS)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME c_api/python COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/ctypes_test.py
                                     $<TARGET_FILE:invar2d_c> $<TARGET_FILE:invar2d>)
endif()
