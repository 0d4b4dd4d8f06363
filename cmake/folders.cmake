# Most of a source file's compile time goes on templates that its neighbours use too, so each folder
# is compiled as one unit. A release, which is mostly built once, joins the host's folders further.
# Names in unnamed namespaces must differ within a unit.

option(STICTION_UNITY "Compile each folder as one unit. clang-tidy needs the files apart." ON)

# A release's units, each with the paths in src/host that it takes. The slowest come first, so that
# no core is left with one at the end.
set(stiction_units commands study views schemes engine numbers cli)
set(stiction_unit_commands commands)
set(stiction_unit_study study)
set(stiction_unit_views plot result api)
set(stiction_unit_schemes checks codegen jit model schemes)
set(stiction_unit_engine backend runtime)
set(stiction_unit_numbers expr identify records stats support)
set(stiction_unit_cli cli)

# The units "engine" and "numbers" do arithmetic for each sample or row, and keep a release's -O3.
# The others would gain little from the time that it takes: "commands" and "views" work once for a
# sweep point, and the rest, with the command line, once for a model.
set(stiction_level_commands -O1)
set(stiction_level_views -O1)
set(stiction_level_study -Og)
set(stiction_level_schemes -Og)
set(stiction_level_cli -Og)

# Sets `unit` to the last of the units above that takes FILE, or to nothing.
function(stiction_find_unit file)
  set(unit "" PARENT_SCOPE)
  foreach(name IN LISTS stiction_units)
    list(JOIN stiction_unit_${name} "|" paths)
    if(file MATCHES "^src/host/(${paths})(/|$)")
      set(unit ${name} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Adds the files to TARGET. One that has properties of its own stays apart.
function(stiction_add_sources target)
  set(groups ${stiction_units})
  set(apart "")
  foreach(file IN LISTS ARGN)
    get_filename_component(file "${file}" ABSOLUTE)
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${file}")
    get_filename_component(group "${path}" DIRECTORY)
    stiction_find_unit("${path}")
    if(unit AND CMAKE_BUILD_TYPE STREQUAL "Release")
      set(group ${unit})
    endif()
    get_source_file_property(options "${file}" COMPILE_OPTIONS)
    get_source_file_property(definitions "${file}" COMPILE_DEFINITIONS)
    get_source_file_property(is_left_out "${file}" HEADER_FILE_ONLY)
    if(STICTION_UNITY AND NOT (options OR definitions OR is_left_out))
      list(APPEND groups "${group}")
      string(APPEND "includes_${group}" "#include \"${file}\"\n")
      set("source_${group}" "${PROJECT_BINARY_DIR}/generated/${target}/${group}.cpp")
      set(source "${source_${group}}")
    else()
      list(APPEND apart "${file}")
      set(source "${file}")
    endif()
    if(DEFINED stiction_level_${unit} AND NOT source IN_LIST lowered)
      list(APPEND lowered "${source}")
      set_property(SOURCE "${source}" APPEND PROPERTY COMPILE_OPTIONS
                   "$<$<CONFIG:Release>:${stiction_level_${unit}}>")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES groups)
  foreach(group IN LISTS groups)
    if(DEFINED "source_${group}")
      file(CONFIGURE OUTPUT "${source_${group}}" CONTENT "${includes_${group}}" @ONLY)
      target_sources(${target} PRIVATE "${source_${group}}")
    endif()
  endforeach()
  target_sources(${target} PRIVATE ${apart})
endfunction()
