#include "host/commands/shared/replicates.hpp"

#include <algorithm>

#include "host/commands/shared/jobs.hpp"

namespace stiction::commands {
namespace {

// The 97.5% point of Student's t over the Gaussian's, by its series in the degrees of freedom.
double student_factor(double degrees) {
  const double x = 1 / degrees;
  return 1 + x * (1.2104 + x * (1.4401 + x * (1.3040 + x * 1.53)));
}

}  // namespace

void add_replicates(const study::Study& study, backend::Job& job) {
  const auto count = static_cast<int>(study.replicates);
  for (std::size_t column = 0; column < job.columns; ++column) {
    const auto own = static_cast<int>(column);
    const bool skips_missing = column != failures && job.statistics[column].skips_missing;
    for (int replicate = 0; replicate < count; ++replicate)
      job.statistics.push_back({own, own, skips_missing, false, false, count, replicate});
  }
}

SamplingErrors::SamplingErrors(const Ensemble& ensemble)
    : summary_(ensemble.summary), replicates_(ensemble.study.replicates) {
  if (replicates_ > 0)
    first_ = summary_.moments.size() - replicates_ * run_layout(ensemble.variant).columns();
}

stats::Estimate SamplingErrors::of(stats::Estimate plain,
                                   const std::function<double(const Replicate&)>& influence) const {
  if (replicates_ == 0 || !std::isfinite(plain.standard_error)) return plain;
  double squares = 0;
  double used = 0;
  for (std::size_t own = 0; own < replicates_; ++own) {
    const Replicate replicate = [&](std::size_t column) -> const kernel::Moments& {
      return summary_.moments[first_ + column * replicates_ + own];
    };
    if (replicate(failures).count == 0) continue;
    const double part = influence(replicate);
    squares += part * part;
    ++used;
  }
  return {plain.value, used > 1 ? std::sqrt(squares * used / (used - 1)) : plain.standard_error};
}

stats::Estimate SamplingErrors::mean(std::size_t column) const {
  const kernel::Moments& all = summary_.moments[column];
  return of(stats::mean(all), [&](const Replicate& replicate) {
    const kernel::Moments& own = replicate(column);
    return own.count / all.count * (own.mean - all.mean);
  });
}

// A replicate's count of hits is a whole number, so all may agree by chance.
stats::Estimate SamplingErrors::of_share(stats::Estimate found, double trials) const {
  if (replicates_ == 0 || !(found.value > 0 && found.value < 1)) return found;
  const double used = std::min(static_cast<double>(replicates_), trials);
  return {found.value, std::max(found.standard_error, std::sqrt(used / 12) / trials)};
}

stats::Estimate SamplingErrors::probability(std::size_t column) const {
  return of_share(mean(column), summary_.moments[column].count);
}

stats::Estimate SamplingErrors::presence(std::size_t column) const {
  const double survivors = static_cast<double>(summary_.paths) - summary_.moments[failures].count;
  const stats::Estimate plain = stats::proportion(summary_.moments[column].count, survivors);
  const auto influence = [&](const Replicate& replicate) {
    return (replicate(column).count - plain.value * replicate(failures).count) / survivors;
  };
  return of_share(of(plain, influence), survivors);
}

// Wilson's, for as many independent paths as would give the same error.
stats::Interval SamplingErrors::interval(std::size_t column) const {
  const kernel::Moments& all = summary_.moments[column];
  const double variance = all.mean * (1 - all.mean);
  if (replicates_ == 0 || variance == 0) return stats::wilson_interval(all.mean, all.count);
  const double used = std::min(static_cast<double>(replicates_), all.count);
  const double error = student_factor(used - 1) * probability(column).standard_error;
  return stats::wilson_interval(all.mean, variance / (error * error));
}

}  // namespace stiction::commands
