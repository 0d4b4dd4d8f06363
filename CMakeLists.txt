cmake_minimum_required(VERSION 3.22)
project(stiction VERSION 0.2.0 LANGUAGES CXX)

option(STICTION_TESTS "Build the tests" OFF)
option(STICTION_BENCH "Build the benchmarks" OFF)
option(STICTION_PYTHON "Build the Python module, as pip does" OFF)
option(STICTION_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/cuda.cmake)
include(cmake/embed.cmake)
include(cmake/folders.cmake)
include(cmake/mpi.cmake)
include(cmake/sanitize.cmake)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 3.3 REQUIRED NO_MODULE)
find_path(STICTION_XXHASH_INCLUDE xxhash.h REQUIRED)
find_path(STICTION_BOOST_INCLUDE boost/random/sobol.hpp REQUIRED)

# The host must round as the kernels do, so nothing may be fused.
add_library(stiction_settings INTERFACE)
target_compile_options(stiction_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-Wall;-Wextra;-Wpedantic;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>")
if(STICTION_WERROR)
  target_compile_options(stiction_settings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()
target_include_directories(stiction_settings INTERFACE src include)
target_link_libraries(stiction_settings INTERFACE fmt::fmt nlohmann_json::nlohmann_json)

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS src/host/*.cpp)
file(GLOB cli_sources CONFIGURE_DEPENDS src/host/cli/*.cpp)
list(REMOVE_ITEM host_sources ${cli_sources})
list(FILTER host_sources EXCLUDE REGEX "/(cuda|no_cuda|nvrtc)\\.cpp$")
add_library(stiction_library STATIC)
add_library(stiction::stiction ALIAS stiction_library)
set_target_properties(stiction_library PROPERTIES OUTPUT_NAME stiction)
target_compile_features(stiction_library INTERFACE cxx_std_20)
target_include_directories(stiction_library PUBLIC include)
target_include_directories(stiction_library SYSTEM PRIVATE
  "${STICTION_XXHASH_INCLUDE}" "${STICTION_BOOST_INCLUDE}" "${EIGEN3_INCLUDE_DIR}")
target_link_libraries(stiction_library PRIVATE stiction_settings Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(stiction_library PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:${stiction_coverage_flags}>")
set_target_properties(stiction_library PROPERTIES CXX_VISIBILITY_PRESET hidden
  CUDA_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
set_source_files_properties(src/host/support/version.cpp PROPERTIES
  COMPILE_DEFINITIONS STICTION_VERSION="${PROJECT_VERSION}")
# Eigen is slow to optimise.
set_source_files_properties(src/host/stats/least_squares.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O2>")

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS src/kernels/*.hpp)
file(GLOB example_files CONFIGURE_DEPENDS examples/*.json)
stiction_embed(stiction_library kernel_headers "${PROJECT_SOURCE_DIR}/src" ${kernel_files})
stiction_embed(stiction_library example_studies "${PROJECT_SOURCE_DIR}/examples" ${example_files})

if(STICTION_HAS_CUDA)
  list(APPEND host_sources
    "${PROJECT_SOURCE_DIR}/src/host/backend/cuda.cpp" "${PROJECT_SOURCE_DIR}/src/host/jit/nvrtc.cpp")
  target_sources(stiction_library PRIVATE src/host/backend/thrust_reducer.cu)
  target_link_libraries(stiction_library PRIVATE CUDA::cudart_static)
  set_source_files_properties(src/host/backend/thrust_reducer.cu PROPERTIES
    COMPILE_OPTIONS "${stiction_reducer_options}")
  set_source_files_properties(src/host/jit/nvrtc.cpp PROPERTIES
    COMPILE_DEFINITIONS STICTION_CUDA_LIBRARY_FOLDER="${CUDAToolkit_LIBRARY_DIR}")
  set(toolkit_copy "${PROJECT_BINARY_DIR}/generated/toolkit")
  file(COPY "${STICTION_CURAND_INCLUDE}/curand_philox4x32_x.h" "${STICTION_NV_INCLUDE}/nv"
       DESTINATION "${toolkit_copy}")
  file(GLOB_RECURSE toolkit_files "${toolkit_copy}/*")
  stiction_embed(stiction_library toolkit_headers "${toolkit_copy}" ${toolkit_files})
else()
  list(APPEND host_sources "${PROJECT_SOURCE_DIR}/src/host/backend/no_cuda.cpp")
endif()
stiction_add_sources(stiction_library ${host_sources})

# A target of its own, or make would not start on it until the library was finished.
add_library(stiction_cli OBJECT)
stiction_add_sources(stiction_cli ${cli_sources})
target_link_libraries(stiction_cli PRIVATE stiction_settings CLI11::CLI11)
add_executable(stiction)
target_link_libraries(stiction PRIVATE stiction_cli stiction_library stiction_settings)

# g++ 12 sees overlaps in std::string's own operator+ (GCC bug 105651).
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  foreach(target stiction_library stiction_cli)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>")
  endforeach()
endif()

include(cmake/install.cmake)

if(STICTION_PYTHON)
  add_subdirectory(python)
endif()
if(STICTION_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(STICTION_BENCH)
  add_subdirectory(bench)
endif()
