#include "host/identify/loop_regression.hpp"

#include <algorithm>
#include <cmath>

namespace stiction::identification {
namespace {

constexpr std::size_t most_rows = 20'000;

// Evenly spread rows could all fall on the same few phases of a periodic test. Multiples of the
// golden ratio keep step with no period.
bool is_chosen(std::size_t sample, double share) {
  const double turns = 0.6180339887498949 * static_cast<double>(sample);
  return turns - std::floor(turns) < share;
}

}  // namespace

std::vector<double> ForceLaw::slips() const {
  std::vector<double> all;
  for (const Element& element : elements) all.push_back(element.slip);
  return all;
}

Column ForceLaw::force(const Column& x, const Column& v) const {
  Column forces(x.size());
  std::vector<double> stretches(elements.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    forces[i] =
        (stiffness + cubic * x[i] * x[i]) * x[i] + (v.empty() ? 0 : damping * v[i]) + offset;
    for (std::size_t j = 0; i > 0 && j < elements.size(); ++j) {
      stretches[j] =
          std::clamp(stretches[j] + (x[i] - x[i - 1]), -elements[j].slip, elements[j].slip);
      forces[i] += elements[j].stiffness * stretches[j];
    }
  }
  return forces;
}

LoopRegression::LoopRegression(const Column& x, const Column& v, const Column& force,
                               std::size_t first, bool has_offset) {
  const std::size_t end = x.size();
  const double share = static_cast<double>(most_rows) / static_cast<double>(end - first);
  double reached = x[0];
  for (std::size_t i = 0; i < end; ++i) {
    // The elements feel only where x turns, so other samples between the rows can be skipped.
    const bool is_row = i >= first && is_chosen(i, share);
    const bool turns = i + 1 < end && (x[i] - reached) * (x[i + 1] - x[i]) < 0;
    if (!is_row && !turns) continue;
    moves_.push_back({x[i] - reached, is_row});
    reached = x[i];
    if (!is_row) continue;
    x_.push_back(x[i]);
    cube_.push_back(x[i] * x[i] * x[i]);
    force_.push_back(force[i]);
    if (!v.empty()) v_.push_back(v[i]);
  }
  if (has_offset) ones_.assign(rows(), 1);
}

Column LoopRegression::stop(double slip, bool differentiated) const {
  Column column(rows());
  double* row = column.data();
  double stretch = 0;
  double last_slide = 0;
  for (const Move& move : moves_) {
    stretch += move.distance;
    if (std::abs(stretch) > slip) {
      last_slide = stretch > 0 ? 1 : -1;
      stretch = last_slide * slip;
    }
    if (move.ends_at_row) *row++ = differentiated ? last_slide : stretch;
  }
  return column;
}

std::vector<const Column*> LoopRegression::columns(const Fit& fit, bool has_damping) const {
  std::vector<const Column*> all;
  for (const Column& column : fit.stops) all.push_back(&column);
  all.insert(all.end(), {&x_, &cube_});
  if (!ones_.empty()) all.push_back(&ones_);
  if (has_damping) all.push_back(&v_);
  return all;
}

Fit LoopRegression::fit(std::vector<double> slips) const {
  std::sort(slips.begin(), slips.end());
  slips.erase(std::unique(slips.begin(), slips.end()), slips.end());
  Fit found;
  for (const double slip : slips) found.stops.push_back(stop(slip));
  for (bool has_damping = !v_.empty();;) {
    const stats::LeastSquares solver(columns(found, has_damping));
    const std::vector<double> weights = solver.coefficients(force_);
    const std::size_t n = slips.size();
    const auto weakest = std::min_element(weights.data(), weights.data() + n) - weights.data();
    if (n > 0 && weights[static_cast<std::size_t>(weakest)] <= 0) {
      slips.erase(slips.begin() + weakest);
      found.stops.erase(found.stops.begin() + weakest);
    } else if (has_damping && weights.back() <= 0) {
      has_damping = false;
    } else {
      found.law = {weights[n], weights[n + 1], has_damping ? weights.back() : 0,
                   ones_.empty() ? 0 : weights[n + 2]};
      for (std::size_t i = 0; i < n; ++i) found.law.elements.push_back({weights[i], slips[i]});
      found.residual = solver.residual(force_, weights);
      found.squares = dot(found.residual, found.residual);
      return found;
    }
  }
}

std::vector<double> LoopRegression::slip_changes(const Fit& fit) const {
  std::vector<Column> slopes;
  for (const Element& element : fit.law.elements) slopes.push_back(stop(element.slip, true));
  std::vector<const Column*> all = columns(fit, fit.law.damping > 0);
  const std::size_t first = all.size();
  for (const Column& slope : slopes) all.push_back(&slope);
  const std::vector<double> weights = stats::LeastSquares(all).coefficients(fit.residual);
  std::vector<double> changes;
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    changes.push_back(weights[first + i] / fit.law.elements[i].stiffness);
  }
  return changes;
}

std::vector<double> LoopRegression::gains(const Fit& fit, const std::vector<double>& slips) const {
  const stats::LeastSquares solver(columns(fit, fit.law.damping > 0));
  std::vector<double> all;
  for (const double slip : slips) {
    const Column column = stop(slip);
    const double along = dot(column, fit.residual);
    const double novelty = along > 0 ? solver.unexplained(column) : 0;
    all.push_back(novelty > 1e-10 * dot(column, column) ? along * along / novelty : 0);
  }
  return all;
}

std::vector<double> LoopRegression::losses(const Fit& fit) const {
  const stats::LeastSquares solver(columns(fit, fit.law.damping > 0));
  std::vector<double> all;
  for (const Element& element : fit.law.elements) {
    all.push_back(element.stiffness * element.stiffness * solver.unexplained(all.size()));
  }
  return all;
}

}  // namespace stiction::identification
