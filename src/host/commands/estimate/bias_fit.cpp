#include "host/commands/estimate/bias_fit.hpp"

#include <algorithm>
#include <numbers>

#include "kernels/lanes/elementary.hpp"

namespace stiction::commands {
namespace {

constexpr std::size_t fitted_levels = 6;
// Until an order is measured, the lowest that is usual: a wall's.
constexpr double assumed_order = 0.5;
constexpr double order_spacing = 0.005;
constexpr int lowest_order = 10;
constexpr int highest_order = 1600;

double ratio_of(double order) { return kernel::exp(order * std::numbers::ln2); }

bool stands_out(const Difference& difference) {
  return std::abs(difference.mean.value) >
         2.5 * difference.mean.standard_error + difference.rounding;
}

// Least squares for a difference that falls geometrically. It is not done on logarithms, which
// would leave out the levels that chance has made small, and so flatten the fall.
class Decay {
 public:
  Decay(const std::vector<Difference>& differences, const Behaviour& behaviour)
      : weights_(differences.size()) {
    const bool is_random = behaviour.is_random;
    std::size_t first = differences.size();
    for (std::size_t i = differences.size(); i-- > 0 && clear_levels_ < fitted_levels;) {
      clear_levels_ += stands_out(differences[i]) ? 1 : 0;
      first = i;
    }
    for (std::size_t i = 0; i < differences.size(); ++i) {
      const auto [value, error] = differences[i].mean;
      values_.push_back(is_random ? value : std::abs(value));
      // No level lies exactly on the curve, however many paths it has.
      const double blur = error * error + 1e-3 * value * value;
      const bool has_stalled =
          behaviour.stalls && !behaviour.jumps && std::abs(value) <= differences[i].rounding;
      if (i >= first && blur > 0 && (is_random ? !has_stalled : stands_out(differences[i]))) {
        weights_[i] = 1 / blur;
      }
    }
  }

  struct Fit {
    double last;  // the size of the last difference, on the curve
    double misfit;
  };

  [[nodiscard]] Fit at(double order) const {
    const double ratio = ratio_of(order);
    double shape = 1;
    double along = 0;
    double norm = 0;
    double total = 0;
    for (std::size_t i = values_.size(); i-- > 0; shape *= ratio) {
      along += weights_[i] * shape * values_[i];
      norm += weights_[i] * shape * shape;
      total += weights_[i] * values_[i] * values_[i];
    }
    return norm > 0 ? Fit{std::abs(along / norm), total - along * (along / norm)} : Fit{0, 0};
  }

  // Its standard error is half the range in which the misfit is within 1 of the least.
  [[nodiscard]] Estimate order() const {
    if (clear_levels_ < 2) return {};
    std::vector<double> misfits;
    for (int i = lowest_order; i <= highest_order; ++i) {
      misfits.push_back(at(i * order_spacing).misfit);
    }
    const auto best = std::min_element(misfits.begin(), misfits.end());
    const auto near = std::count_if(misfits.begin(), misfits.end(),
                                    [&](double misfit) { return misfit <= *best + 1; });
    return {static_cast<double>(lowest_order + (best - misfits.begin())) * order_spacing,
            static_cast<double>(near) * order_spacing / 2};
  }

 private:
  std::vector<double> values_;
  std::vector<double> weights_;
  std::size_t clear_levels_ = 0;
};

// A slower term may be taking over at the end. This is the most that the last two differences
// allow.
double latest_order(const std::vector<Difference>& differences) {
  const Difference& last = differences.back();
  if (differences.size() < 2 || !stands_out(last)) return highest_order * order_spacing;
  const Estimate before = differences[differences.size() - 2].mean;
  const double fall = (std::abs(before.value) + 2 * before.standard_error) /
                      (std::abs(last.mean.value) - 2 * last.mean.standard_error);
  return fall > 1 ? kernel::log(fall) / std::numbers::ln2 : 0;
}

// The largest of the `recent` differences, as far as it is surely there, carried on to the last
// level.
double carried_on(const std::vector<Difference>& differences, double ratio, std::size_t recent) {
  double last = 0;
  for (std::size_t i = differences.size() - std::min(recent, differences.size());
       i < differences.size(); ++i) {
    const auto [value, error] = differences[i].mean;
    last = kernel::max(last / ratio, std::abs(value) - 2 * error - differences[i].rounding);
  }
  return last;
}

// The curve may miss a change of sign. On a single path, a hitting time may stay the same over
// several halvings. So the last few differences count too.
double series(const std::vector<Difference>& differences, const Decay& decay, double order,
              std::size_t recent) {
  const double ratio = ratio_of(order);
  return kernel::max(carried_on(differences, ratio, recent), decay.at(order).last) / (ratio - 1);
}

}  // namespace

BiasFit fit_bias(const std::vector<Difference>& differences, const Behaviour& value) {
  const Decay decay(differences, value);
  const Estimate order = decay.order();
  double slow = assumed_order;
  double fast = assumed_order;
  if (std::isfinite(order.value)) {
    // Doubt alone does not take it far below the assumed order, and nor does an uneven fall.
    constexpr double doubted_order = 0.9 * assumed_order;
    const double lowest = value.stalls ? doubted_order : lowest_order * order_spacing;
    // With noise, a faster fall is mostly a term of the coarse grids that is dying out, or chance.
    const double highest = !value.is_random                   ? order.value
                           : value.jumps && !value.is_bridged ? assumed_order
                                                              : 1;
    slow = std::max(order.value - order.standard_error, std::min(order.value, doubted_order));
    if (value.is_random) slow = std::min(slow, latest_order(differences));
    slow = std::max(lowest, std::min(slow, highest));
    fast = std::max(lowest, order.value + 2 * order.standard_error);
  }
  const std::size_t recent = value.is_random ? 3 : 8;
  // What a wait of up to one step may still add, at the rate that any level has shown.
  const double waiting = value.stalls ? carried_on(differences, 2, differences.size()) : 0;
  const double size = kernel::max(series(differences, decay, slow, recent), waiting);
  return {order, size, std::min(size, series(differences, decay, fast, recent)), fast};
}

}  // namespace stiction::commands
