// The plain values that the library takes and gives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace stiction {

enum class Backend { Auto, Cpu, Cuda };

// One of `count` parts of a run, for merge. The index counts from 0.
struct Shard {
  std::uint64_t index = 0;
  std::uint64_t count = 1;
};

// The processes that an MPI launcher has started together.
class Ranks;

enum class Command { Run, Converge, Temperature, Estimate, Spectrum, Rare };

// Which table a CSV holds. The default is Levels for Converge, and otherwise Summary.
enum class Table { Default, Summary, Series, Levels, Histogram, Curve, Fragility };

// A column of a table is its heading, or its number from 1.
struct SpectrumSettings {
  std::vector<double> periods = {};  // none is the default range
  double damping = 0.05;
  double scale = 1;
  std::string column = {};
  double dt = 0;                           // of a file that has no times
  std::vector<std::size_t> channels = {};  // from 1: one, or for `rotd` two
  bool between_samples = false;
  std::vector<double> ductility = {};  // each gives an entry of the results
  std::vector<double> rotd = {};       // percentiles; likewise
};

struct LoopColumns {
  std::string x;
  std::string force;
  std::string v = {};
  std::string t = {};
};

struct PlotAxes {
  std::string x = {};
  std::string y = {};
  // In place of the names, as for units.
  std::string x_label = {};
  std::string y_label = {};

  // "log" or "linear". By default the data decide.
  std::string x_scale = {};
  std::string y_scale = {};
  // Each of these three is empty, or two numbers.
  std::vector<double> x_range = {};
  std::vector<double> y_range = {};
  std::vector<double> size = {};  // the width and the height, in inches
  // Expressions of x and the study's parameters, to draw over the first panel.
  std::vector<std::string> formulas = {};
  // For a record, as for its spectrum. `y` names a table's column.
  double dt = 0;
  std::size_t channel = 0;
};

// A warning. docs/results.md lists the codes.
struct Diagnostic {
  std::string code;
  std::string message;
  std::optional<std::size_t> point = {};  // its place in "results"
  std::string observable = {};
};

// The last dimension varies fastest. A number that does not exist is NaN.
struct Array {
  std::vector<std::string> dimensions = {};
  std::vector<std::size_t> shape = {};
  std::vector<double> values = {};
  std::vector<std::string> labels = {};  // in place of values, for text such as verdicts
};

// The dimensions are point, path, output and column.
struct Paths {
  std::vector<std::string> columns;  // t, the variables, then the other observables
  Array array;
  // The swept keys, and the values of each. The points run through their dimensions in order.
  std::vector<std::string> keys = {};
  std::vector<Array> sweep = {};
  Array failed = {};  // by point and path: 1 for a path that a run leaves out
};

// A record in memory. The times rise.
struct TimeSeries {
  std::vector<double> times;
  std::vector<double> values;
};

// A hysteresis loop in memory. For a damping, give velocities or else times.
struct MeasuredLoop {
  std::vector<double> x;
  std::vector<double> force;
  std::vector<double> v = {};
  std::vector<double> t = {};
};

// The same facts for a person and for a program.
struct Report {
  std::string text;
  std::string json;
};

}  // namespace stiction
