// Compiles a hot function of the host once more for newer processors, and picks at start-up. The
// clones give the same bits, since nothing is fused or reordered.
#pragma once

#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define STICTION_CLONED \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define STICTION_CLONED
#endif
