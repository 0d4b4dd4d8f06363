// What to draw, with nothing about how. All text in it is plain text.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "stiction/error.hpp"

namespace stiction::plotting {

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

// More than these cannot be told apart.
inline constexpr std::size_t most_curves = 10;
inline constexpr std::size_t most_panels = 9;

// Colours count from 0. Black is kept for targets and guides.
inline constexpr std::size_t black = most_curves;
inline constexpr std::size_t grey = most_curves - 1;

// Okabe and Ito's colours, which colour-blind readers can tell apart, then darker ones.
inline constexpr std::array<const char*, most_curves + 1> colours{
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9",
    "#332288", "#882255", "#999933", "#AAAAAA", "#000000"};

inline constexpr double errors_shown = 2;
inline constexpr const char* errors_note = "Bars and bands: ± 2 standard errors";

struct Axis {
  std::string label = {};
  bool is_log = false;
  std::vector<std::string> categories = {};  // the names of the positions 0, 1, ...
  std::vector<double> range = {};            // its ends, if the user has chosen them
};

enum class Style {
  Line,
  Dashed,
  Broad,       // a line that still shows beneath another
  Area,        // a line, shaded down to 0
  Band,        // a line, shaded within its margin
  Spread,      // faint shading within the margin, and no line
  Marks,       // with the margin as error bars
  MarkedLine,  // the same, joined
};

struct Sample {
  double x;
  double y;  // a missing one breaks the line
  double margin = missing;
  double lean = 0;  // from y to the middle of the margin
};

struct Trace {
  std::string label = {};  // none keeps it out of the legend
  std::size_t colour = 0;
  Style style = Style::Line;
  std::vector<Sample> samples = {};
};

struct HeatMap {
  std::string label = {};
  std::vector<double> x = {};       // the cells' centres, rising
  std::vector<double> y = {};       // likewise
  std::vector<double> values = {};  // x varies fastest
};

struct Panel {
  std::string title = {};
  Axis x = {};
  Axis y = {};
  std::vector<Trace> traces = {};
  std::optional<HeatMap> map = {};
};

// What did not fit.
struct Omission {
  std::string text;
  std::string remedy = {};  // it names an option, so a report leaves it out

  bool operator==(const Omission&) const = default;
};

struct Figure {
  std::string caption = {};  // for the report
  std::string note = {};     // drawn at the foot
  std::vector<Panel> panels = {};
  std::vector<Omission> omissions = {};
  std::vector<double> size = {};  // in inches, if the user has chosen it

  // At most `most` of the positions 0 to count - 1, evenly spread. `what` is a plural.
  std::vector<std::size_t> pick(std::size_t count, std::size_t most, const std::string& what);

  // Keeps the first panels, as many as fit.
  template <class Item>
  [[nodiscard]] std::vector<Item> fit(std::vector<Item> items) {
    if (items.size() > most_panels) {
      omit_panels(items.size());
      items.resize(most_panels);
    }
    return items;
  }

  void omit_panels(std::size_t wanted);
  void omit(const Omission& omission);
};

using Figures = std::vector<Figure>;

// Throws InputError with that place and cause if the figure has no panel.
Figure or_refuse(Figure figure, const Place& place, const std::string& cause);

// Whether rising values are positive and nearer to a geometric series than to an even one.
bool suits_log_axis(const std::vector<double>& values);

// Whether the values are positive and so far apart that a linear axis would hide the small ones.
bool spans_decades(const std::vector<double>& values);

// Reduces a very long trace to the extremes of short stretches, which keeps its outline.
void thin(Trace& trace, Figure& figure);

// Splits `names` at commas, unless the whole is a name, and gives the positions in `known`. Throws
// InputError, whose message calls them `what`.
std::vector<std::size_t> choose(const std::string& option, const std::string& names,
                                const std::vector<std::string>& known, const std::string& what);

// The same, for an option that takes one name.
std::size_t choose_one(const std::string& option, const std::string& name,
                       const std::vector<std::string>& known, const std::string& what);

}  // namespace stiction::plotting
