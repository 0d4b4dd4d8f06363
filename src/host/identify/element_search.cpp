#include "host/identify/element_search.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace stiction::identification {
namespace {

constexpr int candidates = 64;
constexpr std::size_t choices_tried = 2;

// An element must remove this share of the squares, and more than chance would: this many times the
// variance of one independent residual.
constexpr double least_worth = 0.005;
constexpr double chance_worth = 20;
constexpr double most_worth_asked = 0.05;

// The number of neighbouring residuals that count as one, by the variance of their sums.
double correlation_length(const Fit& fit) {
  const std::size_t block = std::max<std::size_t>(fit.residual.size() / 64, 1);
  double squares = 0;
  for (std::size_t i = 0; i + block <= fit.residual.size(); i += block) {
    const double sum = std::accumulate(&fit.residual[i], &fit.residual[i] + block, 0.0);
    squares += sum * sum;
  }
  return squares > fit.squares ? squares / fit.squares : 1;
}

std::vector<std::size_t> rising_order(const std::vector<double>& values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return values[a] < values[b]; });
  return order;
}

class Search {
 public:
  Search(const LoopRegression& regression, double largest_slip, const std::function<void()>& poll)
      : regression_(regression),
        floor_(negligible_misfit * regression.force_squares()),
        poll_(poll) {
    for (int i = 1; i <= candidates; ++i) {
      grid_.push_back(largest_slip * (i * i) / (candidates * candidates));
    }
  }

  // Stops when a step gains less than `tolerance` of the squares.
  [[nodiscard]] Fit refined(std::vector<double> slips, double tolerance) const {
    constexpr int most_steps = 40;
    for (double& slip : slips) slip = allowed(slip);
    Fit best = regression_.fit(slips);
    for (int step = 0; step < most_steps && !best.law.elements.empty(); ++step) {
      poll_();
      const double before = best.squares;
      descend(best);
      if (before - best.squares <= tolerance * (before + tolerance * floor_)) break;
    }
    return best;
  }

  bool add_one(Fit& fit) const {
    const std::size_t count = fit.law.elements.size();
    if (count >= most_elements || 4 * (count + 2) > regression_.rows()) return false;
    const std::vector<double> gains = regression_.gains(fit, grid_);
    const std::vector<std::size_t> order = rising_order(gains);
    std::size_t tried = 0;
    for (auto i = order.rbegin(); i != order.rend() && gains[*i] > 0 && tried < choices_tried;
         ++i) {
      const bool is_peak = (*i == 0 || gains[*i - 1] <= gains[*i]) &&
                           (*i + 1 == gains.size() || gains[*i + 1] <= gains[*i]);
      if (!is_peak) continue;
      ++tried;
      std::vector<double> slips = fit.law.slips();
      slips.push_back(grid_[*i]);
      Fit richer = refined(slips, roughly);
      if (!is_worth(richer, fit)) continue;
      fit = std::move(richer);
      return true;
    }
    return false;
  }

  bool remove_one(Fit& fit) const {
    const std::vector<std::size_t> order = rising_order(regression_.losses(fit));
    for (std::size_t i = 0; i < std::min(order.size(), choices_tried); ++i) {
      std::vector<double> slips = fit.law.slips();
      slips.erase(slips.begin() + static_cast<std::ptrdiff_t>(order[i]));
      Fit poorer = refined(slips, roughly);
      if (is_worth(fit, poorer)) continue;
      fit = std::move(poorer);
      return true;
    }
    return false;
  }

  static constexpr double roughly = 1e-3;
  static constexpr double closely = 1e-5;

 private:
  [[nodiscard]] double allowed(double slip) const {
    return std::clamp(slip, 1e-5 * grid_.back(), grid_.back());
  }

  // One step, halved until it helps.
  void descend(Fit& fit) const {
    constexpr int most_halvings = 6;
    const std::vector<double> changes = regression_.slip_changes(fit);
    for (int halvings = 0; halvings <= most_halvings; ++halvings) {
      std::vector<double> slips = fit.law.slips();
      for (std::size_t i = 0; i < slips.size(); ++i) {
        const double change = std::clamp(changes[i], -slips[i] / 2, slips[i]);
        slips[i] = allowed(slips[i] + change / (1 << halvings));
      }
      Fit trial = regression_.fit(slips);
      if (trial.squares < fit.squares) {
        fit = std::move(trial);
        return;
      }
    }
  }

  [[nodiscard]] bool is_worth(const Fit& richer, const Fit& poorer) const {
    const double by_chance = chance_worth / static_cast<double>(regression_.rows());
    const double asked =
        std::max({least_worth, by_chance,
                  std::min(by_chance * correlation_length(richer), most_worth_asked)});
    return poorer.squares - richer.squares > asked * (richer.squares + floor_);
  }

  const LoopRegression& regression_;
  double floor_;
  const std::function<void()>& poll_;
  std::vector<double> grid_;  // closer together at small slips
};

}  // namespace

Fit search_elements(const LoopRegression& regression, const std::vector<double>& slips,
                    double largest_slip, const std::function<void()>& poll) {
  const Search search(regression, largest_slip, poll);
  Fit fit = search.refined(slips, Search::roughly);
  while (search.add_one(fit)) poll();
  while (search.remove_one(fit)) poll();
  return search.refined(fit.law.slips(), Search::closely);
}

Fit refine_slips(const LoopRegression& regression, const std::vector<double>& slips,
                 double largest_slip, const std::function<void()>& poll) {
  return Search(regression, largest_slip, poll).refined(slips, Search::roughly);
}

}  // namespace stiction::identification
