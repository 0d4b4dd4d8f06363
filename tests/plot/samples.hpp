// Small results of each command, whose numbers are known, for the tests of plots.
#pragma once

#include <string>
#include <vector>

#include "host/plot/figure.hpp"
#include "host/result/json.hpp"
#include "stiction/types.hpp"
#include "support/program.hpp"

namespace stiction::test {

// "run", "temperature", "converge", "estimate", "spectrum" or "identify".
result::Json sample_result(const std::string& command);

// A run over "c" (1, 10, 100, ...) and "k" (0, 2, 4, ...), in which the mean of x is c + k.
result::Json sample_sweep(int values_of_c, int values_of_k);

plotting::Figures result_figures(const result::Json& result, const PlotAxes& axes);

// Writes the result, plots it, and gives the figure's bytes.
std::string plotted(const result::Json& result, const std::string& figure);

}  // namespace stiction::test
