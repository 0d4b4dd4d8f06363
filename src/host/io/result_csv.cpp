#include "host/io/result_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "host/io/csv.hpp"
#include "host/io/field_names.hpp"
#include "stiction/error.hpp"

namespace stiction::io {
namespace {

// Takes the cells of one row, by heading. One that a row lacks is left empty.
using Emit = std::function<void(const Json& row)>;

struct Layout {
  std::vector<std::string> headings;
  void (*rows_of)(const Json& point, const Emit& emit);
};

std::string quantile_heading(const Json& quantile) {
  return 'q' + csv_number(number(quantile["p"]));
}

void temperature_rows(const Json& point, const Emit& emit) {
  const Json& found = point["temperature"];
  const auto add = [&](const std::string& name, const Json& estimate, const char* key = "mean") {
    emit({{"observable", name},
          {"mean", estimate[key]},
          {"stderr", estimate["stderr"]},
          {"target", found["target"]},
          {"verdict", found["verdict"]},
          {"paths", point["paths"]},
          {"failed", point["failed"]},
          {"stopped", point["stopped"]}});
  };
  add("kinetic", found["kinetic"]);
  add("configurational", found["configurational"]);
  add("drift", found["drift"], "value");
  if (found["kinetic"].contains("at_baths")) add("at_baths", found["kinetic"]["at_baths"]);
  for (const auto& [name, estimate] : found["kinetic"]["by_coordinate"].items()) {
    add("kinetic." + name, estimate);
  }
}

void summary_rows(const Json& point, const Emit& emit) {
  if (point.contains("temperature")) temperature_rows(point, emit);
  for (const auto& [name, figures] : point["observables"].items()) {
    Json row{{"observable", name},
             {"paths", point["paths"]},
             {"failed", point["failed"]},
             {"stopped", point["stopped"]}};
    for (const auto& [key, value] : figures.items()) {
      if (value.is_number()) row[key] = value;
    }
    if (figures.contains("interval")) row.update(figures["interval"]);
    for (const Json& quantile : figures.value("quantiles", Json::array())) {
      row[quantile_heading(quantile)] = quantile["value"];
    }
    emit(row);
    if (!figures.contains("sensitivities")) continue;
    for (const auto& [parameter, estimate] : figures["sensitivities"].items()) {
      emit({{"observable", fmt::format("d({})/d({})", name, parameter)},
            {"mean", estimate["mean"]},
            {"stderr", estimate["stderr"]},
            {"paths", point["paths"]},
            {"failed", point["failed"]},
            {"stopped", point["stopped"]}});
    }
  }
}

void series_rows(const Json& point, const Emit& emit) {
  const auto add = [&](const std::string& name, const Json& figures) {
    for (std::size_t i = 0; figures.contains("series") && i < figures["series"]["t"].size(); ++i) {
      Json row{{"observable", name}};
      for (const auto& [key, values] : figures["series"].items()) row[key] = values[i];
      emit(row);
    }
  };
  if (point.contains("temperature")) add("kinetic", point["temperature"]["kinetic"]);
  for (const auto& [name, figures] : point["observables"].items()) add(name, figures);
}

// The paths below and above the range are rows with one edge empty.
void histogram_rows(const Json& point, const Emit& emit) {
  for (const auto& [name, figures] : point["observables"].items()) {
    if (!figures.contains("histogram")) continue;
    const Json& histogram = figures["histogram"];
    const Json& edges = histogram["edges"];
    double total = number(histogram["below"]) + number(histogram["above"]);
    for (const Json& count : histogram["counts"]) total += number(count);
    emit({{"observable", name}, {"upper", edges.front()}, {"count", histogram["below"]}});
    for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
      const Json& count = histogram["counts"][i];
      emit(
          {{"observable", name},
           {"lower", edges[i]},
           {"upper", edges[i + 1]},
           {"count", count},
           {"density", figure(number(count) / total / (number(edges[i + 1]) - number(edges[i])))}});
    }
    emit({{"observable", name}, {"lower", edges.back()}, {"count", histogram["above"]}});
  }
}

void level_rows(const Json& point, const Emit& emit) {
  for (const Json& level : point["levels"]) {
    const auto add = [&](const std::string& name, const char* kind, Json row) {
      row.update({{"observable", name},
                  {"kind", kind},
                  {"steps", level["steps"]},
                  {"step", level["step"]}});
      emit(row);
    };
    for (const char* name : strong_errors) add(name, "strong", level[name]);
    for (const auto& [name, error] : level["weak"].items()) add(name, "weak", error);
  }
}

void fit_rows(const Json& point, const Emit& emit) {
  const auto add = [&](const std::string& name, const char* kind, const Json& fit) {
    Json row{{"observable", name},
             {"kind", kind},
             {"verdict", fit["verdict"]},
             {"paths", point["paths"]},
             {"failed", point["failed"]}};
    for (const auto& [key, estimate] : fit.items()) {
      if (estimate.is_object()) {
        row.update({{key, estimate["value"]}, {key + "_stderr", estimate["stderr"]}});
      }
    }
    emit(row);
  };
  for (const char* name : strong_errors) add(name, "strong", point["fits"][name]);
  for (const auto& [name, fit] : point["fits"]["weak"].items()) add(name, "weak", fit);
}

void estimate_rows(const Json& point, const Emit& emit) {
  for (const auto& [name, figures] : point["observables"].items()) {
    Json row = figures;
    row.update({{"observable", name},
                {"order", figures["order"]["value"]},
                {"order_stderr", figures["order"]["stderr"]}});
    for (const char* key : {"reached", "work", "saving", "paths", "failed"}) row[key] = point[key];
    emit(row);
  }
}

void estimate_level_rows(const Json& point, const Emit& emit) {
  for (const Json& level : point["levels"]) {
    for (const auto& [name, figures] : level["observables"].items()) {
      Json row = figures;
      row["observable"] = name;
      for (const char* key : {"steps", "paths", "work"}) row[key] = level[key];
      emit(row);
    }
  }
}

Layout summary_layout(const Json& result) {
  Layout layout{{"observable", "mean", "stderr", "variance", "min", "max", "probability",
                 "probability_stderr", "paths", "failed", "stopped"},
                summary_rows};
  if (result["command"] == "temperature") {
    layout.headings.insert(layout.headings.begin() + 3, {"target", "verdict"});
  }
  const Json& first = result["results"][0]["observables"];
  if (std::any_of(first.begin(), first.end(),
                  [](const Json& figures) { return figures.contains("interval"); })) {
    layout.headings.insert(layout.headings.end(), {"lower", "upper"});
  }
  for (const Json& figures : first) {
    for (const Json& quantile : figures.value("quantiles", Json::array())) {
      if (std::count(layout.headings.begin(), layout.headings.end(), quantile_heading(quantile)) ==
          0) {
        layout.headings.push_back(quantile_heading(quantile));
      }
    }
  }
  return layout;
}

void spectrum_rows(const Json& point, const Emit& emit) {
  for (std::size_t i = 0; i < point["periods"].size(); ++i) {
    Json row{{"period", point["periods"][i]}};
    for (const auto& [key, figures] : point.items()) row[key] = at_period(figures, i);
    emit(row);
  }
}

// A record's spectrum has no paths, and so no errors.
Layout spectrum_layout(const Json& result) {
  std::vector<std::string> keys(ordinates.begin(), ordinates.end());
  keys.insert(keys.end(), {"peak_ground", "damping", "paths", "failed"});
  Layout layout{{"period"}, spectrum_rows};
  for (const std::string& key : keys) {
    for (const std::string& name : {key, key + "_stderr"}) {
      if (result["results"][0].contains(name)) layout.headings.push_back(name);
    }
  }
  return layout;
}

Layout layout_of(const Json& result, Table table) {
  if (result["command"] == "spectrum") return spectrum_layout(result);
  if (table == Table::Series) {
    return {{"observable", "t", "mean", "stderr", "variance"}, series_rows};
  }
  if (table == Table::Histogram) {
    return {{"observable", "lower", "upper", "count", "density"}, histogram_rows};
  }
  if (result["command"] == "estimate" && table == Table::Levels) {
    return {{"observable", "steps", "paths", "work", "mean", "stderr", "variance"},
            estimate_level_rows};
  }
  if (result["command"] == "estimate") {
    return {{"observable", "mean", "stderr", "bias", "order", "order_stderr", "probability",
             "probability_stderr", "reached", "work", "saving", "paths", "failed"},
            estimate_rows};
  }
  if (result["command"] != "converge") return summary_layout(result);
  if (table != Table::Summary) {
    return {{"observable", "kind", "steps", "step", "mean", "stderr", "error"}, level_rows};
  }
  return {{"observable", "kind", "order", "order_stderr", "slope", "slope_stderr", "log_corrected",
           "log_corrected_stderr", "verdict", "paths", "failed"},
          fit_rows};
}

Contents contents_of(const Json& result) {
  Contents contents{result["command"]};
  for (const Json& point : result["results"]) {
    if (point.contains("temperature") && point["temperature"]["kinetic"].contains("series")) {
      contents.has_series = true;
    }
    if (!point.contains("observables")) continue;
    for (const Json& figures : point["observables"]) {
      contents.has_series = contents.has_series || figures.contains("series");
      contents.has_histogram = contents.has_histogram || figures.contains("histogram");
    }
  }
  return contents;
}

std::string identify_csv(const Json& result) {
  const Json& entry = result["results"][0];
  const Json& model = entry["model"];
  std::string text = "quantity,element,value\n";
  const auto add = [&](const std::string& quantity, const Json& value,
                       const std::string& element = "") {
    text += fmt::format("{},{},{}\n", quantity, element, csv_cell(value));
  };
  for (const char* key : {"stiffness", "cubic", "damping"}) {
    if (model.contains(key)) add(key, model[key]);
  }
  for (std::size_t i = 0; i < model["elements"].size(); ++i) {
    for (const auto& [key, value] : model["elements"][i].items()) {
      add(key, value, std::to_string(i + 1));
    }
  }
  for (const char* key :
       {"r_squared", "rms_residual", "force_offset", "samples", "samples_fitted"}) {
    add(key, entry[key]);
  }
  for (const auto& [key, value] : entry["work"].items()) add("work_" + key, value);
  return text;
}

}  // namespace

void require_table(const Contents& contents, Table table) {
  if ((contents.command == "spectrum" || contents.command == "identify") &&
      table != Table::Default && table != Table::Summary) {
    throw InputError(fmt::format("--table: \"{}\" has one table. Choose summary, or leave it out.",
                                 contents.command));
  }
  const bool has_levels = contents.command == "converge" || contents.command == "estimate";
  if (has_levels && (table == Table::Series || table == Table::Histogram)) {
    throw InputError(fmt::format("--table: \"{}\" has no such table. Choose levels or summary.",
                                 contents.command));
  }
  if (!has_levels && table == Table::Levels) {
    throw InputError(
        "--table: only \"converge\" and \"estimate\" have levels. Choose summary, series or "
        "histogram.");
  }
  if (table == Table::Series && !contents.has_series) {
    throw InputError("--table: this study has no series. Set time.outputs to 1 or more.");
  }
  if (table == Table::Histogram && !contents.has_histogram) {
    throw InputError(
        R"(--table: this study has no histogram. Add "histogram": {"range": [a, b], "bins": n} to an observable.)");
  }
}

std::string result_csv(const Json& result, Table table) {
  require_table(contents_of(result), table);
  if (result["command"] == "identify") return identify_csv(result);

  const Layout layout = layout_of(result, table);
  std::string text;
  for (const auto& [key, value] : result["results"][0]["point"].items()) {
    text += csv_text(distinct_heading(key, layout.headings, "sweep.")) + ",";
  }
  text += fmt::format("{}\n", fmt::join(layout.headings, ","));
  for (const Json& point : result["results"]) {
    std::string sweep_cells;
    for (const Json& value : point["point"]) sweep_cells += csv_cell(value) + ",";
    layout.rows_of(point, [&](const Json& row) {
      text += sweep_cells;
      for (const std::string& heading : layout.headings) {
        text += (row.contains(heading) ? csv_cell(row[heading]) : "") + ",";
      }
      text.back() = '\n';
    });
  }
  return text;
}

}  // namespace stiction::io
