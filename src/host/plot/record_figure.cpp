#include "host/plot/record_figure.hpp"

#include <array>

#include "host/records/measures.hpp"

namespace stiction::plotting {

Figure record_figure(const records::Record& record) {
  constexpr std::array quantities{"value", "acceleration", "velocity", "displacement"};
  Figure figure{"The record"};
  const auto add = [&](const std::string& label, const std::vector<double>& values) {
    Trace trace;
    for (std::size_t i = 0; i < values.size(); ++i)
      trace.samples.push_back({record.times[i], values[i]});
    thin(trace, figure);
    figure.panels.push_back({"", {"t"}, {label}, {std::move(trace)}});
  };
  const std::string& unit = record.unit;
  add(quantities.at(static_cast<std::size_t>(record.quantity)) +
          (unit.empty() ? "" : " (" + unit + ")"),
      record.values);
  if (record.quantity == records::Record::Quantity::Acceleration) {
    const std::string of_velocity =
        unit.ends_with("^2") ? unit.substr(0, unit.size() - 2) : unit + " s";
    add(unit.empty() ? "velocity" : "velocity (" + of_velocity + ")",
        records::running_integral(record.times, record.values));
  }
  return figure;
}

}  // namespace stiction::plotting
