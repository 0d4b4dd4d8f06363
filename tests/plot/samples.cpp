#include "plot/samples.hpp"

#include <cmath>
#include <map>

#include "stiction/stiction.hpp"

namespace stiction::test {
namespace {

// The mean squares of "converge" are 9 h^1.5, so that the error is 3 h^0.75.
const std::map<std::string, std::string> entries{
    {"run", R"json({"point": {}, "paths": 10, "failed": 0, "observables": {"x": {
       "mean": 3, "stderr": 0.25, "variance": 4, "quantiles": [{"p": 0.95, "value": 7}],
       "sensitivities": {"k": {"mean": -2, "stderr": 0.5}},
       "histogram": {"edges": [0, 0.5, 1], "counts": [2, 6], "below": 1, "above": 1},
       "series": {"t": [0, 2], "mean": [1, 3], "stderr": [0, 0.25], "variance": [0, 4]}}}})json"},
    {"temperature", R"json({"point": {"scheme": "euler"}, "observables": {}, "temperature": {
       "target": 0.5, "verdict": "hot", "configurational": {"mean": null, "stderr": null},
       "kinetic": {"mean": 0.7, "stderr": 0.01,
         "by_coordinate": {"p": {"mean": 0.6, "stderr": 0.1}, "q": {"mean": 0.8, "stderr": 0.1}},
         "series": {"t": [0, 9], "mean": [0, 0.75], "stderr": [0, 0.02]}}}})json"},
    {"converge", R"json({"point": {}, "levels": [
       {"steps": 4, "step": 0.25, "sup": {"mean": 1.125, "stderr": 0.01},
        "nodes": {"mean": 0, "stderr": 0}, "final": {"mean": 0, "stderr": 0},
        "weak": {"x": {"mean": -0.5, "stderr": 0.3}}},
       {"steps": 16, "step": 0.0625, "sup": {"mean": 0.140625, "stderr": 0.001},
        "nodes": {"mean": 0, "stderr": 0}, "final": {"mean": 0, "stderr": 0},
        "weak": {"x": {"mean": -0.125, "stderr": 0.1}}}],
       "fits": {"sup": {"slope": {"value": 1.5, "stderr": 0.02}, "verdict": "sound",
          "order": {"value": 0.75, "stderr": 0.01}, "log_corrected": {"value": 3, "stderr": 0.04}},
        "nodes": {"slope": {"value": null}, "order": {"value": null}, "verdict": "rounding",
          "log_corrected": {"value": null}},
        "final": {"slope": {"value": null}, "order": {"value": null}, "verdict": "rounding",
          "log_corrected": {"value": null}},
        "weak": {"x": {"order": {"value": 1, "stderr": 0.7}, "verdict": "noise"}}}})json"},
    {"estimate", R"json({"point": {}, "work": 900, "reached": true,
       "observables": {"x": {"mean": 2.5, "stderr": 0.1, "bias": 0.05}}, "levels": [
       {"steps": 4, "paths": 90, "observables": {"x": {"mean": 3, "stderr": 0.1, "variance": 2}}},
       {"steps": 8, "paths": 30,
        "observables": {"x": {"mean": -0.5, "stderr": 0.05, "variance": 0.25}}}]})json"},
    {"spectrum", R"json({"point": {}, "damping": 0.05, "periods": [2, 0.5],
       "displacement": [8, 1], "pseudo_velocity": [25, 12], "pseudo_acceleration": [79, 158],
       "displacement_stderr": [0.5, 0.25]})json"},
    {"identify", R"json({"point": {}, "r_squared": 0.98765,
       "model": {"type": "prandtl", "elements": [{"stiffness": 3, "threshold": 2}]},
       "loop": {"x": [0, 1, 0], "force": [0, 2.1, -1], "fitted": [0, 2, -1]}})json"}};

}  // namespace

result::Json sample_result(const std::string& command) {
  result::Json result = result::Json::parse(R"json({"format": 1, "version": "0", "warnings": [],
    "study": {"model": {"equations": ["dx = k*dW"]}, "converge": {"p": 2}}})json");
  result["command"] = command;
  result["results"].push_back(result::Json::parse(entries.at(command)));
  return result;
}

result::Json sample_sweep(int values_of_c, int values_of_k) {
  result::Json result = sample_result("run");
  result["results"].clear();
  for (int i = 0; i < values_of_c; ++i) {
    for (int j = 0; j < values_of_k; ++j) {
      const double c = std::pow(10.0, i);
      result["results"].push_back(
          {{"point", {{"c", c}, {"k", 2 * j}}},
           {"observables", {{"x", {{"mean", c + 2 * j}, {"stderr", 0.5}}}}}});
    }
  }
  return result;
}

std::string plotted(const result::Json& result, const std::string& figure) {
  const Folder folder;
  folder.write("result.json", result.dump());
  plot(folder / "result.json", folder / figure);
  return folder.read(figure);
}

}  // namespace stiction::test
