# The install rules, the CMake package, the pkg-config files and the .deb.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/invar2d)
file(RELATIVE_PATH prefix_from_pkg_config ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})

# Each library has a file of targets of its own, so that a user of one needs no packages of another.
function(invar2d_install_library name)
  set_target_properties(invar2d_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS invar2d_${name} EXPORT invar2d-${name}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT invar2d-${name} NAMESPACE invar2d:: DESTINATION ${package_folder})
endfunction()

function(invar2d_install_pkg_config name description requires libraries)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

invar2d_install_library(sim)
install(DIRECTORY sim/include/ TYPE INCLUDE)
set(sim_requires eigen3)
if(INVAR2D_DISPATCH)
  string(APPEND sim_requires " libhwy")
endif()
invar2d_install_pkg_config(invar2d "The physics core, for C++20" ${sim_requires} -linvar2d_sim)

if(TARGET invar2d_c)
  invar2d_install_library(c)
  invar2d_install_pkg_config(invar2d-c "The physics core, for C" "" -linvar2d)
endif()

if(INVAR2D_HARNESS)
  invar2d_install_library(harness)
  install(DIRECTORY harness/include/ TYPE INCLUDE)
  set(harness_requires "invar2d fmt zlib libzstd libxxhash expat")
  if(INVAR2D_TBB)
    string(APPEND harness_requires " tbb")
  endif()
  invar2d_install_pkg_config(invar2d-harness "The command line, for a game of your own"
                             ${harness_requires} -linvar2d_harness)
  install(TARGETS invar2d)
  # The program has these built in. The copies are there to be read and changed.
  install(DIRECTORY scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/invar2d)
endif()
install(DIRECTORY docs TYPE DOC)
install(FILES LICENSE README.md TYPE DOC OPTIONAL)

configure_file(${CMAKE_CURRENT_LIST_DIR}/invar2d-config.cmake.in invar2d-config.cmake @ONLY)
write_basic_package_version_file(invar2d-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/invar2d-config.cmake
              ${PROJECT_BINARY_DIR}/invar2d-config-version.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The invar2d project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # The program runs without these; building against the libraries needs them.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libeigen3-dev, libhwy-dev, nlohmann-json3-dev, libfmt-dev, \
libtbb-dev, zlib1g-dev, libzstd-dev, libxxhash-dev, libexpat1-dev")
  include(CPack)
endif()
