#include "host/study/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "host/expr/evaluate.hpp"
#include "host/study/draws.hpp"
#include "host/study/zip.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

constexpr std::size_t most_zipped_values = 4 * limits::sweep_points;

// So that a range of tenths holds 0.3 and not 0.30000000000000004.
double tidied(double value, double spacing) {
  const std::string text = fmt::format("{:.13e}", value);
  double rounded = value;
  std::from_chars(text.data(), text.data() + text.size(), rounded);
  return std::abs(rounded - value) <= 1e-6 * std::abs(spacing) ? rounded : value;
}

std::vector<double> read_range(const Field& range,
                               const std::function<double(const Field&)>& number) {
  range.allow_only({"from", "to", "count", "log"});
  const double from = number(range.at("from"));
  const double to = number(range.at("to"));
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

std::vector<std::string> texts_of(const std::vector<Field>& items) {
  std::vector<std::string> texts;
  for (const Field& item : items) texts.push_back(item.json_text());
  return texts;
}

Axis read_axis(const std::string& key, const Field& field) {
  if (key == "scheme") {
    if (!field.is_list()) field.fail_type("a list of schemes");
    return {key, field.place(), Axis::Kind::Scheme, {}, texts_of(field.one_or_more())};
  }
  Axis axis{key, field.place(),
            key == "steps" || key == "step" ? Axis::Kind::Steps : Axis::Kind::Parameter,
            read_values(field)};
  for (double& value : axis.values) {
    value = key == "steps" && field.is_object() ? std::round(value) : value;
  }
  return axis;
}

void require_few_points(std::size_t points, const Place& place) {
  if (points <= limits::sweep_points) return;
  throw InputError(
      place, fmt::format("there are more combinations than the limit of {}. Sweep fewer values.",
                         limits::sweep_points));
}

// Before any range is written out, since each takes up to a second.
void require_short_ranges(const Field& study) {
  const Field sweep = study.at("sweep");
  std::set<std::string> followers;
  for (const std::vector<std::string>& group : zipped_keys(study)) {
    if (!group.empty()) followers.insert(group.begin() + 1, group.end());
  }
  std::size_t points = 1;
  std::size_t following = 0;
  for (const std::string& key : sweep.keys()) {
    const auto count = sweep.at(key).is_object() ? sweep.at(key).find("count") : std::nullopt;
    if (!count) continue;
    const std::size_t values = count->count(1, limits::sweep_points);
    if (!followers.contains(plain_name(key))) {
      require_few_points(points *= values, sweep.place());
      continue;
    }
    following += values;
    if (following > most_zipped_values) {
      sweep.fail(
          fmt::format("the zipped ranges have more values than the limit of {}. Sweep fewer.",
                      most_zipped_values));
    }
  }
}

// A list of files, or else one record's list of scales.
std::vector<Axis> record_axes(const Field& model) {
  std::vector<Axis> axes;
  const auto inputs = model.find("inputs");
  if (!inputs) return axes;
  for (const std::string& name : inputs->keys()) {
    const auto files = inputs->at(name).find("file");
    const auto scales = inputs->at(name).find("scale");
    const bool has_files = files && files->is_list();
    const bool has_scales = scales && scales->is_list();
    if (!has_files && !has_scales) continue;
    const Field list = has_files ? *files : *scales;
    axes.push_back({name, list.place(), Axis::Kind::Record, {}, texts_of(list.one_or_more())});
    const std::set<nlohmann::json> distinct(list.json().begin(), list.json().end());
    if (has_files && has_scales && distinct.size() < axes.back().size()) {
      axes.back().scales = texts_of(scales->items());
    }
  }
  return axes;
}

void read_pool(const Field& pool, std::vector<Axis>& axes) {
  for (const Field& item : pool.is_list() ? pool.items() : pool.one_or_more()) {
    const auto named = std::find_if(axes.begin(), axes.end(), [&](const Axis& axis) {
      return axis.kind == Axis::Kind::Record && axis.key == item.text();
    });
    if (named == axes.end()) {
      std::vector<std::string> known;
      for (const Axis& axis : axes) {
        if (axis.kind == Axis::Kind::Record) known.push_back(axis.key);
      }
      item.fail(fmt::format("{} is not an input with a list of files. {}", quote(item.text()),
                            known.empty() ? R"(Give an input "file": [...], or remove "pool".)"
                                          : suggestion(item.text(), known)));
    }
    for (Axis& axis : axes) {
      if (axis.dimension() == named->dimension()) axis.is_pooled = true;
    }
  }
}

}  // namespace

double constant_number(const Field& field) {
  if (field.is_number()) return field.number();
  Builder nothing;
  Scope scope(nothing);
  const RandomDraws refusing_draws(scope);
  return scope.number(field);
}

std::vector<double> read_values(const Field& field,
                                const std::function<double(const Field&)>& number) {
  if (field.is_object()) return read_range(field, number);
  if (!field.is_list()) field.fail_type(R"(a list, or {"from", "to", "count"})");
  std::vector<double> values;
  for (const Field& item : field.one_or_more()) values.push_back(number(item));
  return values;
}

Sweep read_sweep(const Field& study) {
  const auto sweep = study.find("sweep");
  if (sweep) require_short_ranges(study);
  std::vector<Axis> axes = record_axes(study.at("model"));
  if (sweep) {
    for (const std::string& key : sweep->keys()) {
      axes.push_back(read_axis(plain_name(key), sweep->at(key)));
    }
  }
  std::stable_sort(axes.begin(), axes.end(),
                   [](const Axis& a, const Axis& b) { return a.key < b.key; });
  zip_axes(study, axes);

  std::size_t points = 1;
  std::set<std::string> keys;
  for (const Axis& axis : axes) {
    if (!keys.insert(axis.key).second) {
      throw InputError(axis.place,
                       fmt::format("{} is swept twice. Keep one of its lists.", quote(axis.key)));
    }
    if (axis.follows_another()) continue;
    require_few_points(points *= axis.size(), sweep ? sweep->place() : axis.place);
  }
  if (sweep && keys.contains("steps") && keys.contains("step")) {
    sweep->fail("\"steps\" and \"step\" say the same thing. Sweep one of them.");
  }
  if (const auto pool = study.find("pool")) read_pool(*pool, axes);
  return Sweep(std::move(axes));
}

std::string plain_name(const std::string& key) try {
  if (key.find('[') == std::string::npos) return key;
  const expr::Syntax name = expr::parse_expression(key);
  const auto is_number = [](const expr::Syntax& index) {
    return index.kind == expr::Syntax::Kind::Number;
  };
  if (name.kind != expr::Syntax::Kind::Name ||
      !std::all_of(name.parts.begin(), name.parts.end(), is_number)) {
    return key;
  }
  Builder nothing;
  NameTable table(nothing);
  return expr::Lowering(table, on::point).spell(name);
} catch (const expr::ExpressionError&) {
  return key;
}

}  // namespace stiction::study
