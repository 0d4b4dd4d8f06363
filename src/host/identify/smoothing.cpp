#include "host/identify/smoothing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stiction::identification {
namespace {

// Three running means, each of which shortens the signal by `reach` at both ends.
Signal blurred(Signal signal, std::size_t reach) {
  const std::size_t width = 2 * reach + 1;
  for (int pass = 0; pass < 3; ++pass) {
    double sum = std::accumulate(signal.data(), signal.data() + width - 1, 0.0);
    for (std::size_t i = 0; i + width <= signal.size(); ++i) {
      const double oldest = signal[i];
      sum += signal[i + width - 1];
      signal[i] = sum / static_cast<double>(width);
      sum -= oldest;
    }
    signal.resize(signal.size() - 2 * reach);
  }
  return signal;
}

// The value at the first of `count` samples of the parabola that fits them.
template <class Iterator>
double end_value(Iterator sample, std::size_t count) {
  const auto n = static_cast<double>(count);
  double sum = 0;
  for (std::size_t index = 0; index < count; ++index, ++sample) {
    const auto i = static_cast<double>(index);
    sum += *sample * (9 * n * (n - 1) + 6 - 18 * (2 * n - 1) * i + 30 * i * i);
  }
  return sum / (n * (n + 1) * (n + 2));
}

// Continued past each end by turning it half a turn about that end, which keeps the slope.
Signal extended(const Signal& signal, std::size_t margin) {
  const double first = end_value(signal.begin(), margin);
  const double last = end_value(signal.rbegin(), margin);
  Signal longer;
  longer.reserve(signal.size() + 2 * margin);
  for (std::size_t i = margin; i > 0; --i) longer.push_back(2 * first - signal[i]);
  longer.insert(longer.end(), signal.begin(), signal.end());
  for (std::size_t i = 1; i <= margin; ++i) {
    longer.push_back(2 * last - signal[signal.size() - 1 - i]);
  }
  return longer;
}

double mean_square_change(const Signal& signal, std::size_t lag) {
  double sum = 0;
  for (std::size_t i = lag; i < signal.size(); ++i) {
    sum += (signal[i] - signal[i - lag]) * (signal[i] - signal[i - lag]);
  }
  return sum / static_cast<double>(signal.size() - lag);
}

}  // namespace

// Tukey's twicing: what the blur removed is blurred and added back, which restores the peaks.
Signal smoothed(const Signal& signal, std::size_t reach) {
  if (reach == 0) return signal;
  const Signal once = blurred(extended(signal, 6 * reach), reach);
  Signal twice = blurred(once, reach);
  for (std::size_t i = 0; i < twice.size(); ++i) twice[i] = 2 * once[i + 3 * reach] - twice[i];
  return twice;
}

Signal derivative(const Signal& signal, const Signal& times) {
  constexpr std::size_t points = 5;
  Signal slopes(signal.size());
  for (std::size_t i = 0; i < signal.size(); ++i) {
    const std::size_t first =
        std::min(std::max(i, points / 2) - points / 2, signal.size() - points);
    for (std::size_t j = first; j < first + points; ++j) {
      if (j == i) continue;
      double above = signal[j] - signal[i];
      double below = times[j] - times[i];
      for (std::size_t k = first; k < first + points; ++k) {
        if (k == i || k == j) continue;
        above *= times[i] - times[k];
        below *= times[j] - times[k];
      }
      slopes[i] += above / below;
    }
  }
  return slopes;
}

Signal halved(const Signal& signal) {
  Signal means(signal.size() / 2);
  for (std::size_t i = 0; i < means.size(); ++i) means[i] = (signal[2 * i] + signal[2 * i + 1]) / 2;
  return means;
}

double variance_about_mean(const Signal& signal) {
  const auto count = static_cast<double>(signal.size());
  const double mean = std::accumulate(signal.begin(), signal.end(), 0.0) / count;
  double sum = 0;
  for (const double value : signal) sum += (value - mean) * (value - mean);
  return sum / count;
}

double noise_level(const Signal& signal) {
  double sum = 0;
  for (std::size_t i = 2; i < signal.size(); ++i) {
    const double difference = signal[i] - 2 * signal[i - 1] + signal[i - 2];
    sum += difference * difference;
  }
  return std::sqrt(sum / (6 * static_cast<double>(signal.size() - 2)));
}

// Noise adds the same at every lag, while the signal's share grows as the lag's square.
double squared_increment(const Signal& signal) {
  return (mean_square_change(signal, 2) - mean_square_change(signal, 1)) / 3;
}

double largest_size(const Signal& signal) {
  double largest = 0;
  for (const double value : signal) largest = std::max(largest, std::abs(value));
  return largest;
}

}  // namespace stiction::identification
