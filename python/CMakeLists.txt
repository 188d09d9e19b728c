if(NOT SKBUILD)
  message(FATAL_ERROR "INVAR2D_PYTHON is for `pip install .` to set")
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(invar2d_python NB_SUPPRESS_WARNINGS)
invar2d_configure(invar2d_python)
invar2d_add_folders(invar2d_python binding)
set_target_properties(invar2d_python PROPERTIES OUTPUT_NAME _core)
target_include_directories(invar2d_python PRIVATE ${PROJECT_SOURCE_DIR}/harness ${PROJECT_SOURCE_DIR}/sim)
target_compile_definitions(invar2d_python PRIVATE INVAR2D_VERSION="${PROJECT_VERSION}")
target_link_libraries(invar2d_python PRIVATE invar2d::harness)
# The libraries that it was built with may lie outside the system's folders.
set_target_properties(invar2d_python invar2d PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

nanobind_add_stub(invar2d_python_stub MODULE _core OUTPUT _core.pyi DEPENDS invar2d_python
                  PYTHON_PATH $<TARGET_FILE_DIR:invar2d_python>)
add_custom_target(invar2d_python_package)
add_dependencies(invar2d_python_package invar2d invar2d_python_stub)

install(TARGETS invar2d_python LIBRARY DESTINATION invar2d)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi DESTINATION invar2d)
install(TARGETS invar2d RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
