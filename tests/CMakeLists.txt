find_package(GTest REQUIRED)
include(GoogleTest)

set(test_cache "${CMAKE_CURRENT_BINARY_DIR}/kernel-cache")

file(GLOB support_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
     support/*.cpp backend/identity.cpp runtime/common.cpp)
list(FILTER support_sources EXCLUDE REGEX "_test\\.cpp$")
add_library(stiction_test_support OBJECT)
target_include_directories(stiction_test_support PRIVATE .)
target_link_libraries(stiction_test_support PUBLIC
  stiction_settings GTest::gtest_main Threads::Threads ${CMAKE_DL_LIBS})
# The work is done in the library and the compiled models, so optimising would only slow the build.
target_compile_options(stiction_test_support PRIVATE -O0)
set_source_files_properties(support/program.cpp PROPERTIES COMPILE_DEFINITIONS
  "STICTION_PROGRAM=\"$<TARGET_FILE:stiction>\";STICTION_SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")
stiction_add_sources(stiction_test_support ${support_sources})

add_custom_target(test_programs)

# LIBRARY is the library with one CUDA runtime or the other.
function(stiction_add_tests target library)
  add_executable(${target})
  stiction_add_sources(${target} ${ARGN})
  add_dependencies(${target} stiction)
  add_dependencies(test_programs ${target})
  target_include_directories(${target} PRIVATE .)
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE ${library} stiction_test_support)
  # The linker keeps the first copy of a template, which should be the library's optimised one.
  target_link_options(${target} PRIVATE
    "LINKER:--whole-archive,$<TARGET_FILE:stiction_library>,--no-whole-archive")
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES TIMEOUT 600 ENVIRONMENT "STICTION_CACHE=${test_cache}")
endfunction()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(FILTER test_sources EXCLUDE REGEX "^(gpu|fuzz)/")
list(REMOVE_ITEM test_sources ${support_sources})
stiction_add_tests(stiction_tests stiction_library ${test_sources})

include(fuzz/fuzz.cmake)
include(gpu/gpu.cmake OPTIONAL)
