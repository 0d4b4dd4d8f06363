find_package(benchmark REQUIRED)

file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
add_executable(stiction_bench ${bench_sources})
add_dependencies(stiction_bench stiction)
target_link_libraries(stiction_bench PRIVATE stiction_library stiction_settings benchmark::benchmark)

if(STICTION_TESTS)
  add_custom_target(gpu_bundle
    COMMAND "${PROJECT_SOURCE_DIR}/tools/gpu-bundle" "${PROJECT_BINARY_DIR}" VERBATIM)
  add_dependencies(gpu_bundle stiction stiction_tests stiction_bench)
endif()
