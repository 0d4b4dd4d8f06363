#include "host/study/curves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "host/model/equations.hpp"
#include "host/study/sweep.hpp"
#include "host/study/timing.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

using expr::Op;

class CurveReader {
 public:
  CurveReader(Scope& scope, const Grid& grid, const Entry& entry, Curve& curve)
      : scope_(scope), grid_(grid), entry_(entry), curve_(curve) {}

  void read_correlation() {
    entry_.value.allow_only({"correlation", "lags", "from"});
    curve_.inputs = inputs("correlation", 2);
    curve_.x_label = "lag";
    const std::int64_t longest = grid_.steps() - curve_.first_point;
    for (const double lag : points("lags")) {
      const double steps = std::round(lag / grid_.step(0));
      if (lag < 0) {
        entry_.value.at("lags").fail(fmt::format(
            "a lag of {} is negative. For earlier times, swap the two expressions.", lag));
      }
      if (steps > static_cast<double>(longest)) {
        entry_.value.at("lags").fail(
            fmt::format("a lag of {} is longer than the {:.10g} that the run lasts after the "
                        "burn-in. Give shorter lags, or a later end.",
                        lag, grid_.end() - grid_.time(curve_.first_point)));
      }
      curve_.lags.push_back(static_cast<std::int64_t>(steps));
      const double rounded = steps * grid_.step(0);
      curve_.x.push_back(std::abs(rounded - lag) <= 1e-12 * lag ? lag : rounded);
    }
    warn_of_sparse_origins(longest - std::ranges::max(curve_.lags));
  }

  void read_psd() {
    constexpr std::int64_t fewest_steps = 4;
    entry_.value.allow_only({"psd", "frequencies", "from"});
    curve_.inputs = inputs("psd", 1);
    curve_.x_label = "omega";
    curve_.x = points("frequencies");
    if (grid_.steps() - curve_.first_point < fewest_steps) {
      entry_.value.fail(
          fmt::format("a spectrum needs {} steps after the burn-in. Take more.", fewest_steps));
    }
    const double highest = std::numbers::pi / grid_.step(0);
    for (const double frequency : curve_.x) {
      if (frequency >= 0 && frequency <= (1 + 1e-12) * highest) continue;
      entry_.value.at("frequencies")
          .fail(fmt::format(
              "the angular frequency {} is not on the grid, which has those from 0 to pi/step = "
              "{:.6g}. {}",
              frequency, highest,
              frequency < 0 ? "The spectrum is even, so give its size."
                            : "Take smaller steps, or leave it out."));
    }
  }

  void read_response_spectrum() {
    const Field& field = entry_.value;
    field.allow_only({"response_spectrum", "periods", "damping", "from"});
    curve_.inputs = inputs("response_spectrum", 1);
    curve_.x_label = "period";
    curve_.x = points("periods");
    for (const double period : curve_.x) {
      if (period >= 1e-12 && period <= 1e12) continue;
      field.at("periods").fail(
          fmt::format("a period of {} is not possible. Give positive ones.", period));
    }
    const auto damping = field.find("damping");
    curve_.damping = damping ? scope_.number(*damping, entry_.locals) : 0.05;
    if (damping && !(curve_.damping >= 0 && curve_.damping < 1)) {
      damping->fail(fmt::format(
          "a damping ratio of {} is not possible. Give one from 0 to below 1, such as 0.05 for 5%.",
          curve_.damping));
    }
  }

  void read_density() {
    const Field& field = entry_.value;
    field.allow_only({"density", "range", "bins", "from"});
    const Vector values = inputs("density", 2);
    const bool is_plane = values.size() == 2;
    const Field range = field.at("range");
    const Field bins = field.at("bins");
    if (is_plane && (range.items().size() != 2 || !range.item(0).is_list()))
      range.fail("each of the two expressions has a range. Write [[a, b], [c, d]].");
    if (bins.is_list() && bins.items().size() != values.size())
      bins.fail("there is one count for each expression. Give as many, or one number for all.");

    const Model& model = scope_.model();
    Expr bin = model.constant(0);
    Expr is_inside = model.constant(1);
    Expr is_number = model.constant(1);
    curve_.bin_size = 1;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Axis axis = read_axis(values[i], is_plane ? range.item(i) : range,
                                  bins.is_list() ? bins.item(i) : bins);
      (i == 0 ? curve_.x : curve_.y) = axis.centres;
      const Field given =
          field.at("density").is_list() && field.at("density").items().size() == values.size()
              ? field.at("density").item(i)
              : field.at("density");
      (i == 0 ? curve_.x_label : curve_.y_label) = printable(
          given.is_text() && entry_.locals.empty() ? given.text() : model.formula(values[i]), 200);
      bin = expr::plus(expr::times(model.constant(static_cast<double>(axis.centres.size())), bin),
                       axis.bin);
      is_inside = both(is_inside, axis.is_inside);
      is_number = both(is_number, equal(values[i], values[i]));
    }
    if (std::cmp_greater(curve_.size(), limits::density_bins)) {
      bins.fail(fmt::format("{} bins are more than the limit of {}. Use fewer.", curve_.size(),
                            limits::density_bins));
    }
    const auto outside = static_cast<double>(curve_.size());
    curve_.inputs = {choose(
        is_inside, bin, choose(is_number, model.constant(outside), model.constant(outside + 1)))};
  }

 private:
  struct Axis {
    std::vector<double> centres;
    Expr bin;
    Expr is_inside;
  };

  // All paths share the origins, so where the time drives the signal their error is in no error
  // bar.
  void warn_of_sparse_origins(std::int64_t steps) const {
    constexpr std::int64_t enough = 2000;
    const std::int64_t origins = steps / curve_.stride() + 1;
    if (curve_.stride() == 1 || origins >= enough) return;
    const Dynamics& dynamics = scope_.model().dynamics;
    Vector terms = coefficients_of(scope_.model());
    std::ranges::copy(curve_.inputs, std::back_inserter(terms));
    std::ranges::copy(dynamics.contact_terms(), std::back_inserter(terms));
    for (const Event& event : dynamics.events) terms.push_back(event.cause);
    if (expr::leaves(terms, Op::Time).empty()) return;
    scope_.builder().warn(
        "sparse-origins", {entry_.value.path(), entry_.name},
        fmt::format("the model depends on the time, and the longest lag is averaged over only {} "
                    "starting times, which all paths share. That error is not in the error bar. "
                    "Give a later end, or shorter lags.",
                    origins));
  }

  Vector inputs(const std::string& key, std::size_t most) {
    const Field field = entry_.value.at(key);
    const Vector values = scope_.expressions(field, on::anything_observed, entry_.locals);
    if (values.size() > most) {
      field.fail(fmt::format("this gives {} expressions, and a {} takes {}. Observe each apart.",
                             values.size(), key, most == 1 ? "one" : "one or two"));
    }
    return values;
  }

  std::vector<double> points(const std::string& key) {
    const Field field = entry_.value.at(key);
    const std::vector<double> values =
        read_values(field, [&](const Field& own) { return scope_.number(own, entry_.locals); });
    if (values.size() > limits::curve_points) {
      field.fail(fmt::format("there are more {} than the limit of {}. Give fewer.", key,
                             limits::curve_points));
    }
    return values;
  }

  // As in a histogram, a value on an edge is in the bin above, and the last bin holds both edges.
  Axis read_axis(Expr value, const Field& range, const Field& bins) {
    const std::vector<Field> ends = range.items();
    if (ends.size() != 2) range.fail("a range has two ends. Write [a, b].");
    const double lower = scope_.number(ends[0], entry_.locals);
    const double upper = scope_.number(ends[1], entry_.locals);
    const std::int64_t count =
        bins.as_count(scope_.number(bins, entry_.locals), 1, limits::density_bins);
    Builder& builder = scope_.builder();
    const double width = (upper - lower) / static_cast<double>(count);
    const double rounding = 2 * builder.epsilon() * std::max(std::abs(lower), std::abs(upper));
    if (!(width > 100 * rounding && std::isfinite(width) && std::isfinite(1 / width))) {
      range.fail(fmt::format("[{}, {}] has no room for {} bins. Give a < b, and wider bins.", lower,
                             upper, count));
    }
    curve_.bin_size *= width;
    const Expr first = builder.run_time_value(lower - rounding);
    const Expr place =
        (value - first) * builder.run_time_value((1 + 2 * builder.epsilon()) / width);
    Axis axis{{},
              call(Op::Min, call(Op::Floor, place),
                   scope_.model().constant(static_cast<double>(count - 1))),
              both(value >= first, value <= builder.run_time_value(upper + rounding))};
    const Grid halves = Grid::even(lower, upper, 2 * count);
    for (std::int64_t i = 0; i < count; ++i) axis.centres.push_back(halves.time(2 * i + 1));
    return axis;
  }

  Scope& scope_;
  const Grid& grid_;
  const Entry& entry_;
  Curve& curve_;
};

}  // namespace

std::vector<std::string> curve_forms() {
  return {"correlation", "psd", "density", "response_spectrum"};
}

bool is_curve(const Field& observable) {
  return observable.is_object() && std::ranges::any_of(curve_forms(), [&](const std::string& key) {
           return observable.find(key).has_value();
         });
}

Curve read_curve(Scope& scope, const Timing& timing, const Entry& entry, bool paths_can_stop) {
  using Kind = Curve::Kind;
  const Field& field = entry.value;
  const Grid& grid = timing.grid;
  const Kind kind = field.find("correlation") ? Kind::Correlation
                    : field.find("psd")       ? Kind::Psd
                    : field.find("density")   ? Kind::Density
                                              : Kind::ResponseSpectrum;
  if (!grid.is_even()) {
    field.fail(
        R"(a curve needs an even grid. Give "steps", or a "step" that divides the run, and keep )"
        R"(the times of at(...) on the grid.)");
  }
  if (paths_can_stop && kind != Kind::Density)
    field.fail(R"(this needs whole paths. Remove "stop", or observe it in another study.)");
  Curve curve{kind, {}, entry.name, field.json_text()};
  const auto from = field.find("from");
  curve.first_point = grid.first_at_or_after(
      from ? read_time_within(scope, *from, grid, entry.locals) : timing.burn_in);
  curve.steps = grid.steps();
  CurveReader reader(scope, grid, entry, curve);
  if (kind == Kind::Correlation) reader.read_correlation();
  if (kind == Kind::Psd) reader.read_psd();
  if (kind == Kind::Density) reader.read_density();
  if (kind == Kind::ResponseSpectrum) reader.read_response_spectrum();
  return curve;
}

}  // namespace stiction::study
