#include "host/jit/cpu_target.hpp"

#include <fmt/core.h>

#include "host/support/files.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::jit {

const std::vector<CpuTarget>& cpu_targets() {
  static const std::vector<CpuTarget> targets = [] {
    std::vector<CpuTarget> all;
#if defined(__x86_64__)
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    const bool has_avx512 =
        has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
    all.push_back({"avx512",
                   64,
                   {"-march=x86-64", "-mfma", "-mavx512f", "-mavx512dq", "-mavx512vl", "-mavx512bw",
                    "-mprefer-vector-width=512"},
                   has_avx512});
    all.push_back({"avx2", 32, {"-march=x86-64", "-mfma", "-mavx2"}, has_avx2});
    all.push_back({"portable", 16, {"-march=x86-64"}, true});
#else
    all.push_back({"portable", 16, {}, true});
#endif
    return all;
  }();
  return targets;
}

const CpuTarget* find_cpu_target(const std::string& name) {
  std::string own = name;
#if defined(__x86_64__)
  if (name == "x86-64-v4") own = "avx512";
  if (name == "x86-64-v3") own = "avx2";
  if (name == "x86-64-v2" || name == "x86-64") own = "portable";
#endif
  for (const CpuTarget& target : cpu_targets()) {
    if (target.name == own) return &target;
  }
  return nullptr;
}

const CpuTarget& chosen_cpu_target() {
  const std::string wanted = lowercase(environment("STICTION_SIMD"));
  std::vector<std::string> choices;
  for (const CpuTarget& target : cpu_targets()) {
    if (!target.runs_here) continue;
    if (wanted.empty() || wanted == target.name) return target;
    choices.push_back(target.name);
  }
  throw InputError(
      fmt::format("STICTION_SIMD is {}, which this processor does not run. Unset it, or choose {}.",
                  quote(wanted), listed(choices, "or")));
}

}  // namespace stiction::jit
