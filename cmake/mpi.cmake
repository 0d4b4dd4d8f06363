# MPI is optional. The program is never linked against it, and opens it only when a launcher has
# started several ranks.

set(STICTION_MPI AUTO CACHE STRING "Support MPI: AUTO, ON or OFF")
if(STICTION_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  set(mpi_library ${MPI_CXX_LIBRARIES})
  list(FILTER mpi_library INCLUDE REGEX "/libmpi(ch)?\\.so$")
endif()

if(STICTION_MPI AND MPI_CXX_FOUND AND mpi_library)
  list(GET mpi_library 0 mpi_library)
  file(REAL_PATH "${mpi_library}" mpi_file)
  string(REGEX MATCH "lib[^/]*\\.so(\\.[0-9]+)?" mpi_name "${mpi_file}")
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi_includes)
  set_source_files_properties(src/host/runtime/mpi.cpp PROPERTIES
    COMPILE_OPTIONS "${mpi_includes}"
    COMPILE_DEFINITIONS
      "OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX;STICTION_MPI_NAME=\"${mpi_name}\";STICTION_MPI_FILE=\"${mpi_file}\"")
  set_source_files_properties(src/host/runtime/no_mpi.cpp PROPERTIES HEADER_FILE_ONLY ON)
  message(STATUS "MPI: ${mpi_file}")
elseif(STICTION_MPI AND NOT STICTION_MPI STREQUAL "AUTO")
  message(FATAL_ERROR "STICTION_MPI is on, but no MPI was found. Put mpicxx on PATH.")
else()
  set_source_files_properties(src/host/runtime/mpi.cpp PROPERTIES HEADER_FILE_ONLY ON)
  message(STATUS "No MPI: building for one process at a time")
endif()
