enable_language(C)

function(invar2d_add_c_test name source)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  target_link_libraries(${name} PRIVATE invar2d::c $<$<BOOL:${UNIX}>:m>)
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -ffp-contract=off
                           $<$<BOOL:${INVAR2D_WERROR}>:-Werror>)
  endif()
  if(INVAR2D_TESTS)
    add_test(NAME c_api/${name} COMMAND ${name})
  else()
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

invar2d_add_c_test(test_c_api c_api_test.c)
invar2d_add_c_test(test_c_toolkit toolkit_test.c)

if(INVAR2D_TESTS AND INVAR2D_HARNESS)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME c_api/python COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/ctypes_test.py
                                     $<TARGET_FILE:invar2d_c> $<TARGET_FILE:invar2d>)
endif()
