# stiction_embed(TARGET FUNCTION BASE FILE...) adds to TARGET a source file that defines FUNCTION of
# src/host/support/embedded.hpp. Each FILE is named by its path below BASE.
#
# Run as a script, this file writes that source.

if(CMAKE_SCRIPT_MODE_FILE)
  string(REPLACE "|" ";" names "${NAMES}")
  set(entries "")
  foreach(name IN LISTS names)
    file(READ "${BASE}/${name}" hex HEX)
    string(LENGTH "${hex}" digits)
    math(EXPR bytes "${digits} / 2")
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND entries "      {\"${name}\", {\"${escaped}\", ${bytes}}},\n")
  endforeach()
  file(WRITE "${OUTPUT}"
    "#include \"host/support/embedded.hpp\"\n\n"
    "std::span<const stiction::EmbeddedFile> stiction::${FUNCTION}() {\n"
    "  static constexpr EmbeddedFile files[] = {\n${entries}  };\n  return files;\n}\n")
  return()
endif()

function(stiction_embed target function base)
  set(names "")
  foreach(file IN LISTS ARGN)
    file(RELATIVE_PATH name "${base}" "${file}")
    list(APPEND names "${name}")
  endforeach()
  list(JOIN names "|" names)
  set(output "${PROJECT_BINARY_DIR}/generated/${function}.cpp")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DFUNCTION=${function}" "-DBASE=${base}"
            "-DNAMES=${names}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${ARGN} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${function}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
