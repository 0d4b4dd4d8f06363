#include "host/identify/identification.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/identify/element_search.hpp"
#include "host/identify/smoothing.hpp"

namespace stiction::identification {
namespace {

// Divides by a power of two, which rounds nothing, so that the largest value is near 1.
double normalise(Column& values) {
  const double largest = largest_size(values);
  const double unit = largest == 0 ? 1 : std::ldexp(1.0, std::ilogb(largest));
  for (double& value : values) value /= unit;
  return unit;
}

// Averaging pairs loses nothing while a cycle has over a thousand samples.
std::size_t average_if_oversampled(MeasuredLoop& loop) {
  constexpr std::size_t few_enough = 40'000;
  const auto is_slow = [](const Column& signal) {
    return squared_increment(signal) < 2.5e-5 * variance_about_mean(signal);
  };
  std::size_t averaged = 1;
  for (; loop.x.size() > few_enough && is_slow(loop.x) && is_slow(loop.force); averaged *= 2) {
    for (Column* signal : {&loop.x, &loop.force, &loop.v, &loop.t}) *signal = halved(*signal);
  }
  return averaged;
}

// The range of x over the samples up to each one.
Column ranges_so_far(const Column& x) {
  Column ranges;
  double low = x[0];
  double high = x[0];
  for (const double value : x) {
    low = std::min(low, value);
    high = std::max(high, value);
    ranges.push_back(high - low);
  }
  return ranges;
}

double mean_square(const Fit& fit) {
  return fit.squares / static_cast<double>(fit.residual.size());
}

// The motion as the fit sees it.
struct Motion {
  Column x;
  Column v = {};
  std::size_t x_reach = 0;
  std::size_t v_reach = 0;
};

// Which samples are fitted, and what is looked for in them.
struct Scope {
  std::size_t first = 0;
  double largest_slip = 0;
  bool has_offset = true;
};

struct Attempt {
  Motion motion;
  Scope scope;
  Fit fit = {};
};

class Identifier {
 public:
  Identifier(const MeasuredLoop& loop, const std::function<void()>& poll)
      : loop_(loop),
        poll_(poll),
        floor_(negligible_misfit * dot(loop.force, loop.force) /
               static_cast<double>(loop.force.size())) {}

  [[nodiscard]] Attempt best_attempt() const {
    Attempt best = from_rest();
    const bool seems_at_rest = is_near_zero(loop_.x) && is_near_zero(loop_.force);
    if (!seems_at_rest || starts_badly(best.fit)) {
      Attempt other = from_unknown_state();
      const double advantage_needed = seems_at_rest ? 2 : 1.05;
      if (advantage_needed * misfit(other.fit) < misfit(best.fit)) best = std::move(other);
    }
    // The offset keeps a sensor's zero from passing for elements, but is no part of the model.
    Attempt plain{best.motion, {best.scope.first, best.scope.largest_slip, false}};
    if (std::abs(best.fit.law.offset) > 1e-3 * std::sqrt(variance_about_mean(loop_.force)) &&
        misfit(regression(plain).fit(best.fit.law.slips())) > 1.25 * misfit(best.fit)) {
      return best;
    }
    search(plain, best.fit.law.slips());
    return plain;
  }

 private:
  static bool is_near_zero(const Column& signal) {
    return std::abs(signal[0]) <= 0.05 * std::sqrt(variance_about_mean(signal));
  }

  [[nodiscard]] double misfit(const Fit& fit) const { return mean_square(fit) + floor_; }

  [[nodiscard]] bool starts_badly(const Fit& fit) const {
    const Column early(fit.residual.data(), fit.residual.data() + fit.residual.size() / 8);
    return dot(early, early) > 1.5 * misfit(fit) * static_cast<double>(early.size());
  }

  // Every sample is fitted, with the elements unstretched at the first.
  [[nodiscard]] Attempt from_rest() const {
    const auto [low, high] = std::minmax_element(loop_.x.begin(), loop_.x.end());
    return attempt({0, 0.95 * std::max(*high - loop_.x[0], loop_.x[0] - *low)});
  }

  // An element forgets its first state once x has ranged over twice its slip. At first up to 60% of
  // the samples are given up for that, and then only as many as the elements found need.
  [[nodiscard]] Attempt from_unknown_state() const {
    const Column ranges = ranges_so_far(loop_.x);
    const auto scope_for = [&](double slip) {
      const auto first = std::lower_bound(ranges.begin(), ranges.end(), 2 * slip) - ranges.begin();
      return Scope{static_cast<std::size_t>(first), slip};
    };
    const double largest = 0.48 * ranges[ranges.size() * 6 / 10];
    if (largest == 0 || ranges.size() < 3 * fewest_loop_samples) return from_rest();
    Attempt found = attempt(scope_for(largest));
    if (const std::vector<double> slips = found.fit.law.slips(); !slips.empty()) {
      found.scope = scope_for(std::min(largest, 1.2 * slips.back()));
      search(found, slips);
    }
    return found;
  }

  // The smoothing is first chosen for a ladder of slips, and then again for the elements found.
  [[nodiscard]] Attempt attempt(const Scope& scope) const {
    constexpr int rungs = 12;
    std::vector<double> ladder;
    for (int i = 1; i <= rungs; ++i) {
      ladder.push_back(scope.largest_slip * (i * i) / (rungs * rungs));
    }
    Attempt found{{loop_.x, velocity(0)}, scope};
    choose_smoothing(found, ladder);
    search(found, {});
    if (choose_smoothing(found, found.fit.law.slips())) search(found, found.fit.law.slips());
    if (found.motion.x_reach == 0) return found;

    // The slips have adapted to the smoothing, and may hide that clean data need none.
    Attempt raw{{loop_.x, velocity(0)}, scope};
    raw.fit = refine_slips(regression(raw), found.fit.law.slips(), scope.largest_slip, poll_);
    if (misfit(raw.fit) >= misfit(found.fit)) return found;
    search(raw, raw.fit.law.slips());
    return raw;
  }

  [[nodiscard]] Column velocity(std::size_t reach) const {
    if (!loop_.v.empty()) return smoothed(loop_.v, reach);
    return loop_.t.empty() ? Column()
                           : derivative(smoothed(loop_.x, reach), smoothed(loop_.t, reach));
  }

  [[nodiscard]] LoopRegression regression(const Attempt& of) const {
    return {of.motion.x, of.motion.v, loop_.force, of.scope.first, of.scope.has_offset};
  }

  void search(Attempt& in, const std::vector<double>& slips) const {
    in.fit = search_elements(regression(in), slips, in.scope.largest_slip, poll_);
  }

  // Noise in the force is independent of noise in the motion, so the smoothing that predicts the
  // force best is the one nearest to the true motion. True if it has changed.
  bool choose_smoothing(Attempt& in, const std::vector<double>& slips) const {
    Motion& motion = in.motion;
    const std::pair before(motion.x_reach, motion.v_reach);
    if (!motion.v.empty()) {
      motion.v_reach = best_reach(loop_.v.empty() ? loop_.x : loop_.v, [&](std::size_t reach) {
        motion.v = velocity(reach);
        return misfit(regression(in).fit(slips));
      });
      motion.v = velocity(motion.v_reach);
    }
    motion.x_reach = best_reach(loop_.x, [&](std::size_t reach) {
      motion.x = smoothed(loop_.x, reach);
      return misfit(regression(in).fit(slips));
    });
    motion.x = smoothed(loop_.x, motion.x_reach);
    return before != std::pair(motion.x_reach, motion.v_reach);
  }

  // Where the model fits badly, distorting the signal can help it. So no more may be removed than
  // could be noise.
  [[nodiscard]] std::size_t best_reach(const Column& signal,
                                       const std::function<double(std::size_t)>& misfit_at) const {
    const double allowed =
        std::max(1.5 * noise_level(signal), 0.02 * std::sqrt(variance_about_mean(signal)));
    std::size_t best = 0;
    double least = misfit_at(0);
    for (std::size_t reach = 1; 32 * reach <= signal.size(); reach += (reach + 1) / 2) {
      poll_();
      Column removed = smoothed(signal, reach);
      for (std::size_t i = 0; i < signal.size(); ++i) removed[i] -= signal[i];
      if (variance_about_mean(removed) > allowed * allowed) break;
      const double trial = misfit_at(reach);
      if (trial > 1.2 * least) break;
      if (trial < 0.998 * least) {
        best = reach;
        least = trial;
      }
    }
    return best;
  }

  const MeasuredLoop& loop_;
  const std::function<void()>& poll_;
  double floor_;
};

double work(const Column& x, const Column& force) {
  double sum = 0;
  for (std::size_t i = 1; i < x.size(); ++i) {
    sum += (force[i] + force[i - 1]) / 2 * (x[i] - x[i - 1]);
  }
  return sum;
}

Identified summarise(const Attempt& best, const Column& force) {
  const auto fitted_part = [&](const Column& all) {
    return Column(all.data() + best.scope.first, all.data() + all.size());
  };
  Identified found{best.fit.law, fitted_part(best.motion.x), fitted_part(force),
                   fitted_part(best.fit.law.force(best.motion.x, best.motion.v))};
  double squares = 0;
  for (std::size_t i = 0; i < found.x.size(); ++i) {
    squares += (found.force[i] - found.fitted[i]) * (found.force[i] - found.fitted[i]);
  }
  squares /= static_cast<double>(found.x.size());
  found.first_sample = best.scope.first;
  found.x_reach = best.motion.x_reach;
  found.v_reach = best.motion.v_reach;
  found.largest_slip = best.scope.largest_slip;
  found.r_squared = 1 - squares / variance_about_mean(found.force);
  found.rms_residual = std::sqrt(squares);
  found.measured_work = work(found.x, found.force);
  found.fitted_work = work(found.x, found.fitted);
  return found;
}

void restore_units(Identified& found, double length, double force, double speed) {
  ForceLaw& law = found.law;
  law.stiffness *= force / length;
  law.cubic *= force / length / length / length;
  law.damping *= force / speed;
  law.offset *= force;
  for (Element& element : law.elements) {
    element = {element.stiffness * (force / length), element.slip * length};
  }
  for (double& value : found.x) value *= length;
  for (double& value : found.force) value *= force;
  for (double& value : found.fitted) value *= force;
  found.largest_slip *= length;
  found.rms_residual *= force;
  found.measured_work *= force * length;
  found.fitted_work *= force * length;
}

}  // namespace

Identified fit_loop(MeasuredLoop loop, const std::function<void()>& poll) {
  if (!loop.v.empty()) loop.t = {};
  // A clock's large reading would cost the smoothed times their digits.
  for (auto time = loop.t.rbegin(); time != loop.t.rend(); ++time) *time -= loop.t[0];
  const double length = normalise(loop.x);
  const double force = normalise(loop.force);
  const double speed = loop.t.empty() ? normalise(loop.v) : length / normalise(loop.t);
  const std::size_t averaged = average_if_oversampled(loop);

  Identified found = summarise(Identifier(loop, poll).best_attempt(), loop.force);
  found.averaged = averaged;
  found.first_sample *= averaged;
  restore_units(found, length, force, speed);
  return found;
}

}  // namespace stiction::identification
