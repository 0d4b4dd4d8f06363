#include "plot/samples.hpp"

#include <cmath>
#include <map>

#include "host/api/internals.hpp"

namespace stiction::test {
namespace {

// The mean squares of "converge" are 9 h^1.5, so that the error is 3 h^0.75.
const std::map<std::string, std::string> entries{
    {"run", R"json({"point": {}, "paths": 10, "failed": 0, "stopped": 0, "observables": {"x": {
       "mean": 3, "stderr": 0.25, "variance": 4, "min": -1, "max": 8,
       "probability": 0.9, "probability_stderr": 0.1,
       "quantiles": [{"p": 0.95, "value": 7, "resolution": 0.01}],
       "sensitivities": {"k": {"mean": -2, "stderr": 0.5}},
       "histogram": {"edges": [0, 0.5, 1], "counts": [2, 6], "below": 1, "above": 1},
       "series": {"t": [0, 2], "mean": [1, 3], "stderr": [0, 0.25], "variance": [0, 4]}}}})json"},
    {"temperature", R"json({"point": {"scheme": "euler"}, "paths": 10, "failed": 0, "stopped": 0,
       "observables": {}, "temperature": {
       "target": 0.5, "verdict": "hot", "configurational": {"mean": null, "stderr": null},
       "drift": {"value": 0.01, "stderr": 0.02}, "kinetic": {"mean": 0.7, "stderr": 0.01,
         "by_coordinate": {"p": {"mean": 0.6, "stderr": 0.1}, "q": {"mean": 0.8, "stderr": 0.1}},
         "series": {"t": [0, 9], "mean": [0, 0.75], "stderr": [0, 0.02],
         "variance": [0, 1]}}}})json"},
    {"converge", R"json({"point": {}, "paths": 10, "failed": 0, "stopped": 0, "levels": [
       {"steps": 4, "step": 0.25, "sup": {"mean": 1.125, "stderr": 0.01, "error": 1.0606601717798},
        "nodes": {"mean": 0, "stderr": 0, "error": 0},
        "final": {"mean": 0, "stderr": 0, "error": 0},
        "weak": {"x": {"mean": -0.5, "stderr": 0.3}}},
       {"steps": 16, "step": 0.0625, "sup": {"mean": 0.140625, "stderr": 0.001, "error": 0.375},
        "nodes": {"mean": 0, "stderr": 0, "error": 0},
        "final": {"mean": 0, "stderr": 0, "error": 0},
        "weak": {"x": {"mean": -0.125, "stderr": 0.1}}}],
       "fits": {"sup": {"slope": {"value": 1.5, "stderr": 0.02}, "verdict": "sound",
          "order": {"value": 0.75, "stderr": 0.01}, "log_corrected": {"value": 3, "stderr": 0.04}},
        "nodes": {"slope": {"value": null, "stderr": null},
        "order": {"value": null, "stderr": null},
          "log_corrected": {"value": null, "stderr": null}, "verdict": "rounding"},
        "final": {"slope": {"value": null, "stderr": null},
        "order": {"value": null, "stderr": null},
          "log_corrected": {"value": null, "stderr": null}, "verdict": "rounding"},
        "weak": {"x": {"order": {"value": 1, "stderr": 0.7}, "verdict": "noise"}}}})json"},
    {"estimate", R"json({"point": {}, "paths": 120, "failed": 0, "stopped": 0, "reached": true,
       "work": 720, "plain_work": 1440, "saving": 2, "observables": {"x": {
         "mean": 2.5, "stderr": 0.1, "bias": 0.05, "order": {"value": 1, "stderr": 0.2}}},
       "levels": [{"steps": 4, "paths": 90, "failed": 0, "work": 360,
         "observables": {"x": {"mean": 3, "stderr": 0.1, "variance": 2}}},
        {"steps": 8, "paths": 30, "failed": 0, "work": 360,
         "observables": {"x": {"mean": -0.5, "stderr": 0.05, "variance": 0.25}}}]})json"},
    {"spectrum", R"json({"point": {}, "paths": 10, "failed": 0, "points": 100, "damping": 0.05,
       "peak_ground": 60, "peak_ground_stderr": 2, "periods": [2, 0.5],
       "displacement": [8, 1], "displacement_stderr": [0.5, 0.25],
       "pseudo_velocity": [25, 12], "pseudo_velocity_stderr": [1.6, 3.1],
       "pseudo_acceleration": [79, 158], "pseudo_acceleration_stderr": [4.9, 39]})json"},
    {"identify", R"json({"point": {}, "r_squared": 0.98765, "rms_residual": 0.06,
       "model": {"type": "prandtl", "stiffness": 0, "cubic": 0,
         "elements": [{"stiffness": 3, "threshold": 2}]},
       "work": {"measured": 0.5, "fitted": 0.5},
       "force_offset": 0, "samples": 3, "samples_fitted": 3,
       "chosen": {"first_sample": 1, "averaged": 1, "x_smoothing": 0, "v_smoothing": 0,
         "largest_slip": 1},
       "loop": {"x": [0, 1, 0], "force": [0, 2.1, -1], "fitted": [0, 2, -1]}})json"}};

}  // namespace

result::Json sample_result(const std::string& command) {
  result::Json result = result::Json::parse(R"json({"format": 1, "version": "0", "warnings": [],
    "execution": {"backend": "cpu", "threads": 1, "seconds": {}},
    "study": {"model": {"equations": ["dx = k*dW"]}, "converge": {"p": 2}}})json");
  result["command"] = command;
  result["results"].push_back(result::Json::parse(entries.at(command)));
  return result;
}

result::Json sample_sweep(int values_of_c, int values_of_k) {
  result::Json result = sample_result("run");
  result::Json entry = result["results"][0];
  result["results"].clear();
  for (int i = 0; i < values_of_c; ++i) {
    for (int j = 0; j < values_of_k; ++j) {
      const double c = std::pow(10.0, i);
      entry["point"] = {{"c", c}, {"k", 2 * j}};
      entry["observables"]["x"] = {{"mean", c + 2 * j},
                                   {"stderr", 0.5},
                                   {"variance", 2.5},
                                   {"min", 0},
                                   {"max", 2 * (c + 2 * j)}};
      result["results"].push_back(entry);
    }
  }
  return result;
}

plotting::Figures result_figures(const result::Json& result, const PlotAxes& axes) {
  return figures_of(Internals::data(Result::from_json(result.dump())), axes);
}

std::string plotted(const result::Json& result, const std::string& figure) {
  const Folder folder;
  folder.write("result.json", result.dump());
  plot(folder / "result.json", folder / figure);
  return folder.read(figure);
}

}  // namespace stiction::test
