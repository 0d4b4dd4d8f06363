// What an audit says of a figure.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "host/stats/estimate.hpp"

namespace stiction::commands {

// From the best to the worst.
enum class Verdict { Sound, Unchecked, Biased, Unconverged, HeavyTailed };
inline constexpr std::array<std::string_view, 5> verdict_names{"sound", "unchecked", "biased",
                                                               "unconverged", "heavy-tailed"};

inline std::string name_of(Verdict verdict) {
  return std::string(verdict_names.at(static_cast<std::size_t>(verdict)));
}

// Of a mean. Results of version 0.1 have none.
struct Audited {
  stats::Estimate bias = {};
  Verdict verdict = Verdict::Unchecked;
};

}  // namespace stiction::commands
