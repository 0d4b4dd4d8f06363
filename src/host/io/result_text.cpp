#include "host/io/result_text.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "host/io/field_names.hpp"
#include "host/io/record_text.hpp"
#include "host/io/text_table.hpp"
#include "host/support/text.hpp"

namespace stiction::io {
namespace {

constexpr std::size_t most_points_shown = 200;
constexpr std::size_t most_weak_columns = 4;

std::string count_text(const Json& count) { return count == 0 ? "" : count.dump(); }

std::string sensitivities_text(const std::vector<const Json*>& points) {
  std::vector<Row> rows{sweep_headings((*points[0])["point"],
                                       {"observable", "with respect to", "derivative ± stderr"})};
  for (const Json* point : points) {
    for (const auto& [name, figures] : (*point)["observables"].items()) {
      if (!figures.contains("sensitivities")) continue;
      for (const auto& [parameter, estimate] : figures["sensitivities"].items()) {
        rows.push_back(sweep_cells(
            (*point)["point"], {printable(name), printable(parameter), estimate_text(estimate)}));
      }
    }
  }
  return rows.size() > 1 ? '\n' + aligned(rows) : "";
}

std::string levels_of_estimate_text(const Json& point) {
  std::vector<Row> rows{{"level", "steps", "paths", "work"}};
  const bool shows_means = point["observables"].size() <= most_weak_columns;
  for (const auto& [name, figures] : point["observables"].items()) {
    if (shows_means) rows[0].push_back("adds to " + printable(name));
  }
  for (const Json& level : point["levels"]) {
    rows.push_back({std::to_string(rows.size() - 1), level["steps"].dump(), level["paths"].dump(),
                    rounded(number(level["work"]), 3)});
    for (const Json& figures : level["observables"]) {
      if (shows_means) rows.back().push_back(estimate_text(figures));
    }
  }
  return aligned(rows) +
         fmt::format("\n{:.3g} steps in all. A plain run of equal error takes {}.\n\n",
                     number(point["work"]), rounded(number(point["plain_work"]), 3));
}

std::string multilevel_text(const std::vector<const Json*>& points) {
  std::vector<Row> rows{
      sweep_headings((*points[0])["point"], {"observable", "mean ± stderr", "bias", "weak order",
                                             "probability", "saving", "tolerance", "failed"})};
  for (const Json* point : points) {
    for (const auto& [name, figures] : (*point)["observables"].items()) {
      rows.push_back(sweep_cells(
          (*point)["point"],
          {printable(name), estimate_text(figures), rounded(number(figures["bias"]), 2),
           estimate_text(figures["order"], "value"),
           figures.contains("probability")
               ? with_error(number(figures["probability"]), number(figures["probability_stderr"]))
               : "",
           rounded(number((*point)["saving"]), 3),
           (*point)["reached"] == true ? "reached" : "NOT reached",
           count_text((*point)["failed"])}));
    }
  }
  return (points.size() == 1 ? levels_of_estimate_text(*points[0]) : "") + aligned(rows);
}

std::string run_text(const std::vector<const Json*>& points) {
  std::vector<Row> rows{sweep_headings(
      (*points[0])["point"], {"observable", "mean ± stderr", "95% interval", "variance", "min",
                              "max", "probability", "quantiles", "stopped", "failed"})};
  bool has_histogram = false;
  for (const Json* point : points) {
    for (const auto& [name, figures] : (*point)["observables"].items()) {
      std::string quantiles;
      for (const Json& quantile : figures.value("quantiles", Json::array())) {
        quantiles +=
            fmt::format("{}{:g}%: {}", quantiles.empty() ? "" : "  ", 100 * number(quantile["p"]),
                        rounded(number(quantile["value"]), 5));
      }
      const auto spread = [&, &figures = figures](const char* key) {
        return (*point)["paths"] == 1 ? "" : rounded(number(figures[key]));
      };
      const std::string probability =
          figures.contains("probability")
              ? with_error(number(figures["probability"]), number(figures["probability_stderr"]))
              : "";
      const std::string interval =
          figures.contains("interval")
              ? fmt::format("{} to {}", rounded(number(figures["interval"]["lower"]), 3),
                            rounded(number(figures["interval"]["upper"]), 3))
              : "";
      rows.push_back(sweep_cells(
          (*point)["point"], {printable(name), estimate_text(figures), interval, spread("variance"),
                              spread("min"), spread("max"), probability, quantiles,
                              count_text((*point)["stopped"]), count_text((*point)["failed"])}));
      has_histogram = has_histogram || figures.contains("histogram");
    }
  }
  return aligned(rows) + sensitivities_text(points) +
         (has_histogram ? "\nFor the histograms, add --table histogram.\n" : "");
}

std::string by_coordinate_text(const std::vector<const Json*>& points) {
  constexpr std::size_t most_rows = 64;
  std::vector<Row> rows{sweep_headings((*points[0])["point"], {"coordinate", "kinetic"})};
  bool is_out_of_equilibrium = false;
  for (const Json* point : points) {
    const Json& kinetic = (*point)["temperature"]["kinetic"];
    is_out_of_equilibrium = is_out_of_equilibrium || kinetic.contains("at_baths");
    for (const auto& [name, estimate] : kinetic["by_coordinate"].items()) {
      rows.push_back(sweep_cells((*point)["point"], {name, estimate_text(estimate)}));
    }
  }
  const bool is_of_interest =
      rows.size() > points.size() + 1 && (points.size() == 1 || is_out_of_equilibrium);
  return is_of_interest && rows.size() <= most_rows + 1 ? '\n' + aligned(rows) : "";
}

std::string temperature_text(const std::vector<const Json*>& points) {
  std::vector<Row> rows{sweep_headings(
      (*points[0])["point"],
      {"target", "kinetic", "at the baths", "configurational", "drift", "verdict", "failed"})};
  for (const Json* point : points) {
    const Json& found = (*point)["temperature"];
    const Json& kinetic = found["kinetic"];
    rows.push_back(sweep_cells(
        (*point)["point"],
        {rounded(number(found["target"])), estimate_text(kinetic),
         kinetic.contains("at_baths") ? estimate_text(kinetic["at_baths"]) : "",
         estimate_text(found["configurational"]), estimate_text(found["drift"], "value"),
         found["verdict"].is_null() ? "-" : found["verdict"].get<std::string>(),
         count_text((*point)["failed"])}));
  }
  return aligned(rows) + by_coordinate_text(points) +
         ((*points[0])["observables"].empty() ? "" : '\n' + run_text(points));
}

struct Caution {
  std::string_view brief;
  std::string_view remedy;
};

const std::map<std::string, Caution>& cautions() {
  static const std::map<std::string, Caution> table{
      {"rounding",
       {"exact to rounding",
        "at some level the error is only rounding, so there is no order. Unless the scheme is "
        "exact here, use fewer steps or levels, in double precision."}},
      {"noise",
       {"lost in sampling noise",
        "at some level the error is within 3 standard errors of 0, so do not trust the order. Use "
        "more paths, or fewer steps or levels."}},
      {"curved",
       {"not on a line",
        "the order changes from level to level, so the fit is only an average. Start from more "
        "steps."}},
      {"not-converging",
       {"not converging",
        "the error does not fall with the step. Check any exact solution or reference, or start "
        "from more steps."}},
      {"too-few-levels", {"too few levels", "a fit needs at least two."}},
  };
  return table;
}

std::string fits_text(const Json& fits, std::set<std::string>& verdicts) {
  std::vector<Row> rows{{"fit", "order", "slope", "log-corrected", "caution"}};
  const auto add = [&](const std::string& name, const Json& fit) {
    const auto caution = cautions().find(fit["verdict"]);
    const auto shown = [&](const char* key) {
      return fit.contains(key) ? estimate_text(fit[key], "value") : "";
    };
    rows.push_back({name, shown("order"), shown("slope"), shown("log_corrected"),
                    caution == cautions().end() ? "" : std::string(caution->second.brief)});
    if (caution != cautions().end()) verdicts.insert(caution->first);
  };
  for (const char* name : strong_errors) add(name, fits[name]);
  for (const auto& [name, fit] : fits["weak"].items()) add("weak " + printable(name), fit);
  return aligned(rows);
}

std::string levels_text(const Json& levels) {
  std::vector<Row> strong{{"steps", "step", "sup", "nodes", "final"}};
  std::vector<Row> weak{{"steps"}};
  const bool shows_weak =
      !levels[0]["weak"].empty() && levels[0]["weak"].size() <= most_weak_columns;
  for (const auto& [name, error] : levels[0]["weak"].items()) {
    weak[0].push_back("weak " + printable(name));
  }
  for (const Json& level : levels) {
    strong.push_back({level["steps"].dump(), rounded(number(level["step"]), 4),
                      estimate_text(level["sup"]), estimate_text(level["nodes"]),
                      estimate_text(level["final"])});
    weak.push_back({level["steps"].dump()});
    for (const Json& error : level["weak"]) weak.back().push_back(estimate_text(error));
  }
  return aligned(strong) + (shows_weak ? "\n" + aligned(weak) : "");
}

std::string converge_text(const Json& settings, const std::vector<const Json*>& points) {
  const char* other = settings.contains("exact")       ? "the exact solution"
                      : settings.contains("reference") ? "the reference"
                                                       : "X at twice the steps";
  std::string text =
      fmt::format("E |X - {}|^{:g}, with its standard error\n", other, number(settings["p"]));
  std::set<std::string> verdicts;
  for (const Json* point : points) {
    std::string title;
    for (const auto& [key, value] : (*point)["point"].items()) {
      title +=
          fmt::format("{}{} = {}", title.empty() ? "" : ", ", printable(key), value_text(value));
    }
    if ((*point)["failed"] != 0) {
      title +=
          fmt::format("{}{} paths failed", title.empty() ? "" : "; ", (*point)["failed"].dump());
    }
    text += fmt::format("\n{}{}\n{}", title.empty() ? "" : title + "\n\n",
                        levels_text((*point)["levels"]), fits_text((*point)["fits"], verdicts));
  }
  text +=
      "\nsup also sees the gaps between grid points. The scheme's own order is that of nodes and "
      "final.\n";
  for (const std::string& verdict : verdicts) {
    text += fmt::format("{}: {}\n", cautions().at(verdict).brief, cautions().at(verdict).remedy);
  }
  return text;
}

std::string footer(const Json& result) {
  const Json& execution = result["execution"];

  const std::size_t points = result["results"].size();
  return fmt::format(
      "\n{}{} on {} ({}{}{}): compiled in {:.2f} s, integrated in {:.2f} s\n",
      points > 1 ? fmt::format("{} points{} ", points,
                               result["command"] == "estimate" ? ", the first of" : " of")
                 : "",
      counted(result["results"][0]["paths"], "path"), execution["backend"].get<std::string>(),
      execution["device"].get<std::string>(),
      execution["backend"] == "cpu" ? ", " + counted(execution["threads"], "thread") : "",
      execution.contains("ranks") ? ", " + counted(execution["ranks"], "rank") : "",
      number(execution["seconds"]["compile"]), number(execution["seconds"]["integrate"]));
}

}  // namespace

std::string result_text(const Json& result) {
  if (result["command"] == "identify") return identify_text(result);
  if (result["command"] == "spectrum") {
    return spectrum_text(result) + (result.contains("study") ? footer(result) : "");
  }
  std::vector<const Json*> shown;
  for (const Json& point : result["results"]) {
    if (shown.size() < most_points_shown) shown.push_back(&point);
  }
  std::string text = result["command"] == "converge"
                         ? converge_text(result["study"]["converge"], shown)
                     : result["command"] == "temperature" ? temperature_text(shown)
                     : result["command"] == "estimate"    ? multilevel_text(shown)
                                                          : run_text(shown);
  text += note_of_omitted(result["results"].size(), shown.size());
  std::uint64_t fallbacks = 0;
  for (const Json& point : result["results"]) {
    fallbacks += point.value("fallbacks", std::uint64_t{0});
  }
  if (fallbacks > 0) {
    text += fmt::format(
        "\n{} steps found no root along the normal, and went to the nearest point.\n", fallbacks);
  }
  if (const Json& study = result["study"];
      !study.value("pool", Json()).empty() && study["paths"] != 1) {
    text +=
        "\nThe errors count every path as independent. They describe these records, and not others "
        "like them.\n";
  }
  if (result.contains("shard")) {
    text += fmt::format(
        "\nThese are the paths of shard {}/{} alone. Join all with \"stiction merge\".\n",
        result["shard"]["index"].dump(), result["shard"]["count"].dump());
  }
  return text + footer(result);
}

}  // namespace stiction::io
