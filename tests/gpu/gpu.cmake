# The tests that need the CUDA Toolkit.

if(STICTION_HAS_CUDA)
  file(GLOB gpu_test_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.cpp")
  target_sources(stiction_tests PRIVATE ${gpu_test_sources})
  set(toolkit_includes
    "${STICTION_CURAND_INCLUDE}" "${STICTION_NV_INCLUDE}" "${STICTION_THRUST_INCLUDE}")
  list(TRANSFORM toolkit_includes PREPEND -isystem)
  set_source_files_properties(${gpu_test_sources} PROPERTIES COMPILE_OPTIONS "${toolkit_includes}")
  set_source_files_properties(gpu/host_loop.cpp PROPERTIES COMPILE_DEFINITIONS
    "STICTION_CURAND_INCLUDE=\"${STICTION_CURAND_INCLUDE}\";STICTION_NV_INCLUDE=\"${STICTION_NV_INCLUDE}\"")
endif()
