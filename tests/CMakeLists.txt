find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(FILTER test_sources EXCLUDE REGEX "^(gpu|fuzz)/")
add_executable(stiction_tests ${test_sources})
add_dependencies(stiction_tests stiction)
target_include_directories(stiction_tests PRIVATE .)
target_link_libraries(stiction_tests PRIVATE
  stiction_library stiction_settings GTest::gtest_main Threads::Threads ${CMAKE_DL_LIBS})
# The work is done in the library and the compiled models, so optimising would only slow the build.
target_compile_options(stiction_tests PRIVATE -O0)
# The linker keeps the first copy of a template, which should be the library's optimised one.
target_link_options(stiction_tests PRIVATE
  "LINKER:--whole-archive,$<TARGET_FILE:stiction_library>,--no-whole-archive")
set_source_files_properties(support/program.cpp PROPERTIES COMPILE_DEFINITIONS
  "STICTION_PROGRAM=\"$<TARGET_FILE:stiction>\";STICTION_SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")

gtest_discover_tests(stiction_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  PROPERTIES TIMEOUT 600 ENVIRONMENT "STICTION_CACHE=${CMAKE_CURRENT_BINARY_DIR}/kernel-cache")

include(fuzz/fuzz.cmake)
include(gpu/gpu.cmake OPTIONAL)
