// Taking noise out of a sampled signal, in time that does not depend on the width.
#pragma once

#include <cstddef>
#include <vector>

namespace stiction::identification {

using Signal = std::vector<double>;

// A filter without delay that leaves cubics as they are, away from the ends. Its weight lies mostly
// within 2 `reach` samples of the centre, and 0 changes nothing. Needs 8 `reach` samples.
Signal smoothed(const Signal& signal, std::size_t reach);

// Of the quartic through five neighbouring samples, evenly spaced or not.
Signal derivative(const Signal& signal, const Signal& times);

// The means of neighbouring pairs.
Signal halved(const Signal& signal);

double largest_size(const Signal& signal);
double variance_about_mean(const Signal& signal);

// The standard deviation of white noise that would explain the second differences.
double noise_level(const Signal& signal);

// The mean square change from one sample to the next, less that due to white noise.
double squared_increment(const Signal& signal);

}  // namespace stiction::identification
