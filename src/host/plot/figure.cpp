#include "host/plot/figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::plotting {

std::vector<std::size_t> Figure::pick(std::size_t count, std::size_t most,
                                      const std::string& what) {
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < std::min(count, most); ++i) {
    chosen.push_back(count <= most || i == 0 ? i : i * (count - 1) / (most - 1));
  }
  if (count > most) {
    omit({fmt::format("only {} of the {} {} are drawn, evenly spread.", most, count, what)});
  }
  return chosen;
}

void Figure::omit_panels(std::size_t wanted) {
  omit({fmt::format("only the first {} of {} panels are drawn.", most_panels, wanted),
        "Choose others with `y=NAME,NAME`."});
}

void Figure::omit(const Omission& omission) {
  if (std::count(omissions.begin(), omissions.end(), omission) == 0) omissions.push_back(omission);
}

Figure or_refuse(Figure figure, const Place& place, const std::string& cause) {
  if (figure.panels.empty()) throw InputError(place, cause);
  return figure;
}

bool suits_log_axis(const std::vector<double>& values) {
  if (values.size() < 3 || !(values.front() > 0 && values.back() >= 8 * values.front())) {
    return false;
  }
  const std::size_t middle = values.size() / 2;
  const double share = static_cast<double>(middle) / static_cast<double>(values.size() - 1);
  const double even = std::lerp(values.front(), values.back(), share);
  const double geometric = values.front() * std::pow(values.back() / values.front(), share);
  return values[middle] < (even + geometric) / 2;
}

bool spans_decades(const std::vector<double>& values) {
  double least = missing;
  double greatest = missing;
  for (const double value : values) {
    least = std::fmin(least, value);
    greatest = std::fmax(greatest, value);
  }
  return least > 0 && greatest > 20 * least;
}

void thin(Trace& trace, Figure& figure) {
  constexpr std::size_t stretches = 4000;
  const std::vector<Sample>& all = trace.samples;
  if (all.size() <= 5 * stretches) return;
  std::vector<Sample> kept;
  for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
    const Sample* first = all.data() + stretch * all.size() / stretches;
    const Sample* last = all.data() + (stretch + 1) * all.size() / stretches;
    const auto [left, right] =
        std::minmax_element(first, last, [](Sample a, Sample b) { return a.x < b.x; });
    const auto [low, high] =
        std::minmax_element(first, last, [](Sample a, Sample b) { return a.y < b.y; });
    for (const Sample* sample : std::set{left, right, low, high}) kept.push_back(*sample);
  }
  trace.samples = std::move(kept);
  figure.omit(
      {fmt::format("curves of over {} samples are drawn through the extremes of {} stretches.",
                   5 * stretches, stretches)});
}

std::size_t choose_one(const std::string& option, const std::string& name,
                       const std::vector<std::string>& known, const std::string& what) {
  const auto found = std::find(known.begin(), known.end(), name);
  if (found == known.end()) {
    throw InputError({.option = option},
                     fmt::format("{} is not {}. {}", quote(name), what, suggestion(name, known)));
  }
  return static_cast<std::size_t>(found - known.begin());
}

std::vector<std::size_t> choose(const std::string& option, const std::string& names,
                                const std::vector<std::string>& known, const std::string& what) {
  if (!names.empty() && std::count(known.begin(), known.end(), names) > 0) {
    return {choose_one(option, names, known, what)};
  }
  std::vector<std::size_t> chosen;
  std::istringstream list(names);
  for (std::string name; std::getline(list, name, ',');) {
    chosen.push_back(choose_one(option, name.erase(0, name.find_first_not_of(' ')), known, what));
  }
  return chosen;
}

}  // namespace stiction::plotting
