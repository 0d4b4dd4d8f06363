#include "host/stats/fragility.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "kernels/lanes/elementary.hpp"

namespace stiction::stats {
namespace {

using Pair = std::array<double, 2>;

// Symmetric, of two rows.
struct Form {
  double first = 0;
  double cross = 0;
  double second = 0;

  void add(double weight, Pair a, Pair b) {
    first += weight * a[0] * b[0];
    cross += weight * (a[0] * b[1] + a[1] * b[0]) / 2;
    second += weight * a[1] * b[1];
  }

  [[nodiscard]] Pair solve(Pair right) const {
    const double determinant = first * second - cross * cross;
    return {(second * right[0] - cross * right[1]) / determinant,
            (first * right[1] - cross * right[0]) / determinant};
  }

  [[nodiscard]] double of(Pair a) const {
    return first * a[0] * a[0] + 2 * cross * a[0] * a[1] + second * a[1] * a[1];
  }
};

// One level under the curve Phi(theta . (1, place)).
struct Probit {
  Probit(Pair theta, double place) : x{1, place} {
    constexpr double farthest = 30;
    z = std::clamp(theta[0] + theta[1] * place, -farthest, farthest);
    fails = normal_probability(z);
    survives = normal_probability(-z);
    density = kernel::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  }

  [[nodiscard]] double weight() const { return density / (fails * survives); }

  // The slope of one path's log likelihood in z, and minus its curvature.
  [[nodiscard]] double score(double share) const {
    return share * density / fails - (1 - share) * density / survives;
  }
  [[nodiscard]] double curvature(double share) const {
    return share * density / fails * (density / fails + z) +
           (1 - share) * density / survives * (density / survives - z);
  }

  Pair x;
  double z;
  double fails;
  double survives;
  double density;
};

// Whether a failure lies below a survival. The levels are in order.
template <class Iterator>
bool overlap(Iterator first, Iterator end) {
  const Iterator failure = std::find_if(first, end, [](const auto& own) { return own.share > 0; });
  return std::any_of(failure, end, [&](const FragilityLevel& own) {
    return own.share < 1 && own.intensity != failure->intensity;
  });
}

// The likelihood is concave, and a step is halved while it would pass the maximum along its line.
Pair maximise(const std::vector<FragilityLevel>& levels, const std::vector<double>& places) {
  constexpr int most_steps = 500;
  const auto slope_at = [&](Pair theta, Form& curvature) {
    Pair slope{};
    for (std::size_t j = 0; j < levels.size(); ++j) {
      const Probit own(theta, places[j]);
      for (std::size_t k = 0; k < 2; ++k)
        slope.at(k) += levels[j].paths * own.score(levels[j].share) * own.x.at(k);
      curvature.add(levels[j].paths * own.curvature(levels[j].share), own.x, own.x);
    }
    return slope;
  };
  Pair theta{};
  for (int turn = 0; turn < most_steps; ++turn) {
    Form curvature;
    const Pair slope = slope_at(theta, curvature);
    Pair step = curvature.solve(slope);
    const auto size = [&] { return std::abs(step[0]) + std::abs(step[1]); };
    const double negligible = 1e-13 * (1 + std::abs(theta[0]) + std::abs(theta[1]));
    if (!(size() > negligible && std::isfinite(size()))) break;
    while (size() > negligible) {
      const Pair after = slope_at({theta[0] + step[0], theta[1] + step[1]}, curvature);
      if (after[0] * step[0] + after[1] * step[1] >= 0) break;
      step = {step[0] / 2, step[1] / 2};
    }
    theta = {theta[0] + step[0], theta[1] + step[1]};
  }
  return theta;
}

// Of the score, where the levels rise and take the same paths. The sum over pairs is a running one.
Form covariance_of_shared(const std::vector<FragilityLevel>& levels,
                          const std::vector<Probit>& fitted) {
  Form covariance;
  Pair below{};
  for (std::size_t j = 0; j < levels.size(); ++j) {
    const Probit& own = fitted[j];
    const double weight = std::sqrt(levels[j].paths) * own.weight();
    covariance.add(2 * weight * own.survives, below, own.x);
    covariance.add(weight * weight * own.fails * own.survives, own.x, own.x);
    for (std::size_t k = 0; k < 2; ++k) below.at(k) += weight * own.fails * own.x.at(k);
  }
  return covariance;
}

Form covariance_of_records(const std::vector<FragilityLevel>& levels,
                           const std::vector<Probit>& fitted) {
  const auto records = static_cast<double>(levels[0].by_record.size());
  Form covariance;
  for (std::size_t record = 0; record < levels[0].by_record.size(); ++record) {
    Pair score{};
    for (std::size_t j = 0; j < levels.size(); ++j) {
      for (std::size_t k = 0; k < 2; ++k) {
        score.at(k) += levels[j].paths / records * fitted[j].score(levels[j].by_record[record]) *
                       fitted[j].x.at(k);
      }
    }
    covariance.add(records / (records - 1), score, score);
  }
  return covariance;
}

}  // namespace

double normal_probability(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

FragilityFit fit_fragility(std::vector<FragilityLevel> levels, bool share_paths) {
  using Outcome = FragilityFit::Outcome;
  std::ranges::stable_sort(levels, {}, &FragilityLevel::intensity);
  if (!overlap(levels.begin(), levels.end())) return {Outcome::NoOverlap};
  if (!overlap(levels.rbegin(), levels.rend())) return {Outcome::Falling};
  // About the middle level, so that the unit of the intensity costs no digits.
  const double middle = levels[levels.size() / 2].intensity;
  std::vector<double> places;
  for (const FragilityLevel& level : levels)
    places.push_back(kernel::log(level.intensity / middle));
  const Pair theta = maximise(levels, places);
  if (!(theta[1] > 1e-6)) return {Outcome::Falling};

  std::vector<Probit> fitted;
  Form information;
  for (std::size_t j = 0; j < levels.size(); ++j) {
    const Probit& own = fitted.emplace_back(theta, places[j]);
    information.add(levels[j].paths * own.weight() * own.density, own.x, own.x);
  }
  const double dispersion = 1 / theta[1];
  const double median = middle * kernel::exp(-theta[0] * dispersion);
  const auto with_errors = [&](const Form& covariance) {
    const auto error = [&](Pair gradient) {
      return std::sqrt(covariance.of(information.solve(gradient)));
    };
    return Fragility{{median, median * dispersion * error({-1, theta[0] * dispersion})},
                     {dispersion, dispersion * dispersion * error({0, 1})}};
  };
  return {Outcome::Found,
          with_errors(share_paths ? covariance_of_shared(levels, fitted) : information),
          levels[0].by_record.size() > 1 ? with_errors(covariance_of_records(levels, fitted))
                                         : Fragility()};
}

}  // namespace stiction::stats
