# invar2d_embed(TARGET FUNCTION FILE...) builds files into a target, as
#   std::span<const EmbeddedFile> invar2d::harness::FUNCTION();
# The build runs this same file as a script whenever one of them changes.
function(invar2d_embed target function)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(files "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    list(APPEND files ${file})
  endforeach()
  add_custom_command(OUTPUT ${output} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DOUTPUT=${output} "-DFILES=${files}"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  target_sources(${target} PRIVATE ${output})
  # As the target's alone, the command would wait for the libraries that it links, and so would
  # every unit of the target.
  add_custom_target(${target}_${function} DEPENDS ${output})
  add_dependencies(${target} ${target}_${function})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(names "")
  set(entries "")
  foreach(file IN LISTS FILES)
    cmake_path(GET file FILENAME name)
    list(FIND names ${name} twin)
    if(twin GREATER -1)
      message(FATAL_ERROR "Two embedded files are called ${name}; rename ${file}")
    endif()
    list(APPEND names ${name})
    file(SIZE ${file} size)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "    {\"${name}\", {\"${bytes}\", ${size}}},\n")
  endforeach()
  list(LENGTH names count)
  file(WRITE ${OUTPUT} "#include \"io/embedded.hpp\"
namespace invar2d::harness {
std::span<const EmbeddedFile> ${FUNCTION}() {
  static constexpr EmbeddedFile files[] = {\n${entries}    {}};
  return {files, std::size_t{${count}}};
}
}
")
endif()
