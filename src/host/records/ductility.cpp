#include "host/records/ductility.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "host/support/clones.hpp"

namespace stiction::records {
namespace {

// Strengths that are tried together, in the lanes of a few vectors.
constexpr std::size_t trials = 32;
using Trials = std::array<double, trials>;

// By velocity Verlet, with 100 steps in a period. Displacements are kept times omega^2. The ground
// has kinks at its samples, so a long period takes a few steps between them too.
STICTION_CLONED Trials demanded_ductilities(std::span<const double> times,
                                            std::span<const double> ground, double period,
                                            double damping, Trials strengths) {
  constexpr double per_period = 100;
  constexpr double fewest_parts = 4;
  const double omega = 2 * std::numbers::pi / period;
  Trials y{};
  Trials rate{};
  Trials force{};
  Trials peak{};
  for (std::size_t i = 1; i < times.size(); ++i) {
    const double step = times[i] - times[i - 1];
    const double parts = std::max(std::ceil(per_period * step / period - 1e-6), fewest_parts);
    const double angle = omega * step / parts;
    const double half = angle / 2;
    const double kept_before = 1 - damping * angle;
    const double kept_after = 1 / (1 + damping * angle);
    const double change = (ground[i] - ground[i - 1]) / parts;
    double load = ground[i - 1];
    for (auto left = static_cast<std::size_t>(parts); left > 0; --left) {
      const double next_load = load + change;
      for (std::size_t k = 0; k < trials; ++k) {
        const double midway = kept_before * rate[k] - half * (load + force[k]);
        const double elastic = force[k] + angle * midway;
        const double below = elastic < strengths[k] ? elastic : strengths[k];
        force[k] = below > -strengths[k] ? below : -strengths[k];
        y[k] += angle * midway;
        rate[k] = kept_after * (midway - half * (next_load + force[k]));
        peak[k] = std::abs(y[k]) > peak[k] ? std::abs(y[k]) : peak[k];
      }
      load = next_load;
    }
  }
  for (std::size_t k = 0; k < trials; ++k) peak[k] /= strengths[k];
  return peak;
}

// The ductility does not rise steadily as the strength falls, so the search descends in small
// steps.
class StrengthSearch {
 public:
  StrengthSearch(std::function<Trials(const Trials&)> demand, double elastic)
      : demand_(std::move(demand)), descent_{{elastic, 1}} {}

  double largest_strength(double ductility) {
    const double elastic = descent_[0].strength;
    if (ductility <= 1 || !(elastic > 0)) return elastic;
    while (std::ranges::max(descent_, {}, &Trial::ductility).ductility < ductility) {
      if (descent_.back().strength < least_share * elastic)
        return std::numeric_limits<double>::quiet_NaN();
      Trials strengths{};
      double strength = descent_.back().strength;
      for (double& own : strengths) own = strength *= 0.99;
      try_all(strengths, descent_);
    }
    const auto [strong, weak] = bracket(descent_, ductility);
    Trials strengths{};
    for (std::size_t k = 0; k < trials; ++k)
      strengths[k] = strong.strength +
                     static_cast<double>(k + 1) / (trials + 1) * (weak.strength - strong.strength);
    std::vector<Trial> finer{strong};
    try_all(strengths, finer);
    finer.push_back(weak);
    const auto [above, below] = bracket(finer, ductility);
    return above.strength + (below.strength - above.strength) * (ductility - above.ductility) /
                                (below.ductility - above.ductility);
  }

 private:
  static constexpr double least_share = 1e-9;

  struct Trial {
    double strength;
    double ductility;
  };

  void try_all(const Trials& strengths, std::vector<Trial>& tried) const {
    const Trials demands = demand_(strengths);
    for (std::size_t k = 0; k < trials; ++k) tried.push_back({strengths[k], demands[k]});
  }

  static std::pair<Trial, Trial> bracket(const std::vector<Trial>& tried, double ductility) {
    const auto first =
        std::ranges::find_if(tried, [&](Trial own) { return own.ductility >= ductility; });
    return {first[-1], *first};
  }

  std::function<Trials(const Trials&)> demand_;
  std::vector<Trial> descent_;
};

}  // namespace

std::vector<std::vector<double>> yield_accelerations(std::span<const double> times,
                                                     std::span<const double> ground,
                                                     const Oscillators& oscillators,
                                                     std::span<const double> ductilities) {
  Oscillators exact = oscillators;
  exact.looks_between_samples = true;
  const std::vector<double> elastic = pseudo_accelerations(times, ground, exact);
  std::vector<std::vector<double>> all(ductilities.size());
  for (std::size_t i = 0; i < elastic.size(); ++i) {
    StrengthSearch search(
        [&](const Trials& strengths) {
          exact.poll();
          return demanded_ductilities(times, ground, exact.periods[i], exact.damping, strengths);
        },
        elastic[i]);
    for (std::size_t k = 0; k < ductilities.size(); ++k)
      all[k].push_back(search.largest_strength(ductilities[k]));
  }
  return all;
}

}  // namespace stiction::records
