# The tests that need the CUDA Toolkit.

if(NOT STICTION_HAS_CUDA)
  return()
endif()

set(toolkit_includes ${CUDAToolkit_INCLUDE_DIRS} "${STICTION_CURAND_INCLUDE}" "${STICTION_NV_INCLUDE}")
list(REMOVE_DUPLICATES toolkit_includes)

file(GLOB gpu_test_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.cpp")
target_sources(stiction_tests PRIVATE ${gpu_test_sources})
list(TRANSFORM toolkit_includes PREPEND -isystem OUTPUT_VARIABLE toolkit_options)
set_source_files_properties(${gpu_test_sources} PROPERTIES COMPILE_OPTIONS "${toolkit_options}")

file(GLOB_RECURSE emulator_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/emulator/*.cpp")
add_library(stiction_emulator OBJECT ${emulator_sources})
target_include_directories(stiction_emulator PUBLIC .)
target_include_directories(stiction_emulator SYSTEM PUBLIC ${toolkit_includes})
target_compile_options(stiction_emulator PRIVATE -O1)
set_source_files_properties(gpu/emulator/ptx_from_nvrtc.cpp PROPERTIES
  COMPILE_DEFINITIONS "STICTION_TEST_CACHE=\"${test_cache}\"")
# The library's file, and not its target, which would bring the real runtime with it.
target_link_libraries(stiction_emulator PUBLIC
  "$<TARGET_FILE:stiction_library>" stiction_settings Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(stiction_emulator INTERFACE LINKER:--wrap=dlsym)

add_executable(stiction-emulated "$<TARGET_OBJECTS:stiction_cli>")
target_link_libraries(stiction-emulated PRIVATE stiction_emulator)
set_target_properties(stiction-emulated PROPERTIES
  LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(stiction-emulated stiction)

file(GLOB emulated_test_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/emulated/*.cpp")
set_source_files_properties(gpu/emulated/common.cpp PROPERTIES
  COMPILE_DEFINITIONS "STICTION_EMULATED_PROGRAM=\"$<TARGET_FILE:stiction-emulated>\"")
if(CMAKE_CUDA_ARCHITECTURES)
  set_source_files_properties(gpu/emulated/reducer_test.cpp PROPERTIES
    COMPILE_DEFINITIONS STICTION_HAS_CHOSEN_ARCHITECTURES)
endif()
stiction_add_tests(stiction_emulated_tests stiction_emulator ${emulated_test_sources})
add_dependencies(stiction_emulated_tests stiction-emulated)
