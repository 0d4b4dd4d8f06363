# STICTION_SANITIZE instruments the program, the tests and the generated kernels. tools/sanitize and
# tools/fuzz use it.

set(STICTION_SANITIZE "" CACHE STRING
    "address (with undefined behaviour, and the fuzzers) or thread. Both need clang.")
if(NOT STICTION_SANITIZE)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "STICTION_SANITIZE needs clang. Add -DCMAKE_CXX_COMPILER=clang++.")
endif()

if(STICTION_SANITIZE STREQUAL "address")
  set(sanitizer_flags -fsanitize=address,undefined -fno-sanitize-recover=all)
  # Only the library guides the fuzzers. Its checks also see an index past a vector's size but
  # within its capacity, which AddressSanitizer cannot.
  set(stiction_coverage_flags -fsanitize=fuzzer-no-link)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
elseif(STICTION_SANITIZE STREQUAL "thread")
  set(sanitizer_flags -fsanitize=thread)
else()
  message(FATAL_ERROR "STICTION_SANITIZE is \"${STICTION_SANITIZE}\". Choose address or thread.")
endif()
list(APPEND sanitizer_flags -gline-tables-only)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizer_flags}>")
add_link_options(${sanitizer_flags})

# For STICTION_CXX. Its flags come last and so prevail; optimising an instrumented kernel takes longer
# than running it. The flags are in its version too, which keys the cache.
list(JOIN sanitizer_flags " " flags)
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/kernel-compiler" CONTENT "#!/bin/sh
flags=\"${flags} \${STICTION_KERNEL_FLAGS:--O1}\"
[ \"$1\" != --version ] || echo \"$flags\"
exec \"${CMAKE_CXX_COMPILER}\" \"$@\" $flags
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
