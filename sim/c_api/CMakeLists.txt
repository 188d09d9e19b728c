if(EMSCRIPTEN)
  add_library(invar2d_c STATIC)
else()
  add_library(invar2d_c SHARED)
endif()
add_library(invar2d::c ALIAS invar2d_c)
invar2d_configure(invar2d_c)
invar2d_add_folders(invar2d_c .)
target_include_directories(invar2d_c
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim/include>
  PRIVATE ${PROJECT_SOURCE_DIR}/sim)
target_compile_definitions(invar2d_c PRIVATE INVAR2D_VERSION="${PROJECT_VERSION}" INVAR2D_BUILDING_C_API)
target_link_libraries(invar2d_c PRIVATE invar2d::sim)
# The standard library's templates would be exported too.
if(APPLE)
  target_link_options(invar2d_c PRIVATE LINKER:-exported_symbol,_invar2d_*)
elseif(UNIX AND NOT EMSCRIPTEN)
  target_link_options(invar2d_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
set_target_properties(invar2d_c PROPERTIES
  OUTPUT_NAME invar2d PREFIX lib VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  # A project in C alone could not meet a demand for C++20.
  INTERFACE_COMPILE_FEATURES "")
