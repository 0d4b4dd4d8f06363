# Most of a source file's compile time goes on templates that its neighbours use too, so each folder
# is compiled as one unit. Names in unnamed namespaces must then differ within a folder.

option(STICTION_UNITY "Compile each folder as one unit. clang-tidy needs the files apart." ON)

# These do arithmetic for each sample, row or sweep point. The rest runs once for a study, or formats
# text, and would gain nothing from the time that -O3 takes.
set(stiction_hot_folders backend commands/spectrum expr identify records runtime stats support)

# Adds the files to TARGET. One that has properties of its own stays apart.
function(stiction_add_sources target)
  foreach(file IN LISTS ARGN)
    get_filename_component(file "${file}" ABSOLUTE)
    get_filename_component(folder "${file}" DIRECTORY)
    file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${folder}")
    get_source_file_property(options "${file}" COMPILE_OPTIONS)
    get_source_file_property(definitions "${file}" COMPILE_DEFINITIONS)
    get_source_file_property(is_left_out "${file}" HEADER_FILE_ONLY)
    if(STICTION_UNITY AND NOT (options OR definitions OR is_left_out))
      list(APPEND folders "${folder}")
      string(APPEND "includes_${folder}" "#include \"${file}\"\n")
    else()
      stiction_add_unit(${target} "${file}" "${folder}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    set(unit "${PROJECT_BINARY_DIR}/generated/${target}/${folder}.cpp")
    file(CONFIGURE OUTPUT "${unit}" CONTENT "${includes_${folder}}" @ONLY)
    stiction_add_unit(${target} "${unit}" "${folder}")
  endforeach()
endfunction()

function(stiction_add_unit target unit folder)
  target_sources(${target} PRIVATE "${unit}")
  if(folder MATCHES "^src/host/(.*)" AND NOT CMAKE_MATCH_1 IN_LIST stiction_hot_folders)
    set_property(SOURCE "${unit}" APPEND PROPERTY COMPILE_OPTIONS "$<$<CONFIG:Release>:-O1>")
  endif()
endfunction()
