# cmake --install, find_package(stiction), and the Debian package.

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The installed library is shared, so that its users need none of fmt, CUDA and MPI to link. It
# exports only what include/stiction declares, and none of its copies of the standard templates.
set(exports "${PROJECT_BINARY_DIR}/generated/exports.map")
file(CONFIGURE OUTPUT "${exports}"
     CONTENT "{ global: _ZN8stiction*; _ZNK8stiction*; _ZT?N8stiction*; local: *; };\n")
add_library(stiction_shared SHARED "$<TARGET_OBJECTS:stiction_library>")
target_link_libraries(stiction_shared PRIVATE stiction_library)
target_link_options(stiction_shared PRIVATE "LINKER:--version-script=${exports}")
target_compile_features(stiction_shared INTERFACE cxx_std_20)
set_target_properties(stiction_shared PROPERTIES
  OUTPUT_NAME stiction EXPORT_NAME stiction LINKER_LANGUAGE CXX VERSION "${PROJECT_VERSION}"
  SOVERSION "${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}")
# Whoever has built the program can install.
add_dependencies(stiction stiction_shared)
# Libraries from a conda environment or a cluster's modules are then found without them.
set_target_properties(stiction stiction_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/stiction")
set(version_file "${PROJECT_BINARY_DIR}/generated/stiction-config-version.cmake")
# A program written for one release builds against every later one.
write_basic_package_version_file("${version_file}" COMPATIBILITY AnyNewerVersion)

install(TARGETS stiction)
install(TARGETS stiction_shared EXPORT stiction INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT stiction NAMESPACE stiction:: FILE stiction-targets.cmake
        DESTINATION "${package_folder}")
install(FILES cmake/stiction-config.cmake "${version_file}" DESTINATION "${package_folder}")
install(DIRECTORY include/stiction TYPE INCLUDE)
install(FILES docs/stiction.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES docs/study.schema.json DESTINATION "${CMAKE_INSTALL_DATADIR}/stiction")
install(DIRECTORY examples DESTINATION "${CMAKE_INSTALL_DATADIR}/stiction")
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN stiction.1 EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The stiction maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Monte Carlo ensembles of nonsmooth and constrained SDEs")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "stiction compiles a model with dry friction, plasticity, walls or constraints,
runs many paths of it on the CPU or on NVIDIA GPUs, and gives estimates with
error bars. This package holds the program, the C++ library and the manual.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Each model is compiled when it first runs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin")
include(CPack)
