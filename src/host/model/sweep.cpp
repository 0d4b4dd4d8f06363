#include "host/model/sweep.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "host/expr/evaluate.hpp"
#include "host/model/scope.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::model {
namespace {

// A number, or an expression without names, such as "pi/4".
double constant_number(const Field& field) {
  if (field.is_number()) return field.number();
  Model nothing;
  return Scope(nothing, {}, Precision::Double).number(field);
}

// So that a range of tenths holds 0.3 and not 0.30000000000000004.
double tidied(double value, double spacing) {
  const std::string text = fmt::format("{:.13e}", value);
  double rounded = value;
  std::from_chars(text.data(), text.data() + text.size(), rounded);
  return std::abs(rounded - value) <= 1e-6 * std::abs(spacing) ? rounded : value;
}

std::vector<double> read_range(const Field& range) {
  range.allow_only({"from", "to", "count", "log"});
  const double from = constant_number(range.at("from"));
  const double to = constant_number(range.at("to"));
  const std::size_t count = range.at("count").count(1, limits::sweep_points);
  const auto log = range.find("log");
  const bool is_logarithmic = log && log->flag();
  if (is_logarithmic && !(from / to > 0 && std::isfinite(from / to))) {
    range.fail("a logarithmic range cannot reach or cross 0. Give two ends of the same sign.");
  }
  const auto function = [](expr::Op op, double x) { return expr::compute(op, x, 0, 0); };
  const auto intervals = static_cast<double>(count - 1);
  std::vector<double> values{from};
  for (std::size_t i = 1; i + 1 < count; ++i) {
    const auto done = static_cast<double>(i);
    const double value =
        is_logarithmic
            ? from * function(expr::Op::Exp, function(expr::Op::Log, to / from) * done / intervals)
            : (from * (intervals - done) + to * done) / intervals;
    values.push_back(tidied(value, value - values.back()));
  }
  if (count > 1) values.push_back(to);
  return values;
}

Axis read_axis(const std::string& key, const Field& field) {
  Axis axis{key, field};
  if (key != "scheme" && field.is_object()) {
    axis.values = read_range(field);
    for (double& value : axis.values) value = key == "steps" ? std::round(value) : value;
    return axis;
  }
  if (!field.is_list()) {
    field.fail_type(key == "scheme" ? "a list of schemes"
                                    : R"(a list, or {"from", "to", "count"})");
  }
  for (const Field& item : field.one_or_more()) {
    if (key == "scheme") {
      axis.schemes.push_back(item);
    } else {
      axis.values.push_back(constant_number(item));
    }
  }
  return axis;
}

}  // namespace

Sweep::Sweep(const std::optional<Field>& sweep) {
  if (!sweep) return;
  for (const std::string& key : sweep->keys()) {
    Axis axis = read_axis(key, sweep->at(key));
    for (Axis& earlier : axes_) earlier.stride *= axis.size();
    size_ *= axis.size();
    if (size_ > limits::sweep_points) {
      sweep->fail(
          fmt::format("there are more combinations than the limit of {}. Sweep fewer values.",
                      limits::sweep_points));
    }
    axes_.push_back(std::move(axis));
  }
  if (find("steps") != nullptr && find("step") != nullptr) {
    sweep->fail("\"steps\" and \"step\" say the same thing. Sweep one of them.");
  }
}

const Axis* Sweep::find(const std::string& key) const {
  for (const Axis& axis : axes_) {
    if (axis.key == key) return &axis;
  }
  return nullptr;
}

std::string Sweep::label(std::size_t point) const {
  std::string text;
  for (const Axis& axis : axes_) {
    const std::string value = axis.schemes.empty() ? fmt::format("{}", axis.value(point))
                                                   : axis.schemes[axis.position(point)].json_text();
    text +=
        fmt::format("{}{} = {}", text.empty() ? "" : ", ", printable(axis.key), printable(value));
  }
  return text;
}

}  // namespace stiction::model
