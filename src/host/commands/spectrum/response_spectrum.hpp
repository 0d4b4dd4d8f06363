// The peak response of linear oscillators to a ground acceleration that is linear between samples.
#pragma once

#include <functional>
#include <vector>

namespace stiction::commands {

// The largest |omega^2 x| at the samples, for each period, where x'' + 2 damping omega x' +
// omega^2 x = -ground from rest. Needs 0 <= damping < 1. A response that overflows gives NaN.
// `poll` is called now and then, and may throw.
std::vector<double> pseudo_accelerations(const std::vector<double>& times,
                                         const std::vector<double>& ground,
                                         const std::vector<double>& periods, double damping,
                                         const std::function<void()>& poll);

}  // namespace stiction::commands
