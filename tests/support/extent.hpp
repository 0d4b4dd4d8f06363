// How much of a matrix of cases the tests go through.
#pragma once

#include "host/support/files.hpp"

namespace stiction::test {

// Every study on every SIMD target, and every example on every GPU architecture. By default each
// row and each column is covered, but not each pair, which would take minutes of compiling.
inline bool tests_everything() { return environment("STICTION_TEST_ALL") == "1"; }

}  // namespace stiction::test
