#include "host/plot/report_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "host/plot/result_file.hpp"

namespace stiction::plotting {
namespace {

constexpr std::size_t most_rows = 200;
constexpr std::size_t most_headings = 24;

using Cells = std::vector<std::pair<std::string, std::string>>;  // heading and text

// These are drawn, or shown elsewhere.
bool is_left_out(const std::string& key) {
  static const std::set<std::string> keys{"series", "histogram", "by_coordinate", "loop",
                                          "model",  "point",     "error"};
  return keys.contains(key);
}

// An estimate and its standard error share a cell.
void flatten(const std::string& prefix, const Json& object, Cells& cells) {
  for (const auto& [key, value] : object.items()) {
    const bool is_main = key == "mean" || key == "value";
    const std::string error = is_main ? "stderr" : key + "_stderr";
    const std::string heading = prefix.empty() ? key : is_main ? prefix : prefix + ' ' + key;
    if (value.is_object()) {
      // Under these, the keys are the user's names.
      const bool is_named =
          prefix == "weak" || prefix == "observables" || prefix == "sensitivities";
      if (is_named || !is_left_out(key)) {
        flatten(prefix.empty() ? key : prefix + ' ' + key, value, cells);
      }
    } else if (key == "quantiles" && value.is_array()) {
      for (const Json& quantile : value) {
        cells.emplace_back(fmt::format("{:g}%", 100 * real(quantile.at("p"))),
                           spelled_out(quantile.at("value")));
      }
    } else if (object.contains(error)) {
      cells.emplace_back(heading, with_error(number(value), number(object.at(error))));
    } else if (!value.is_array() && !key.ends_with("stderr") && !is_left_out(key)) {
      cells.emplace_back(heading, spelled_out(value));
    }
  }
}

void add_row(ReportTable& table, Cells cells, const Json& object) {
  if (table.rows.size() == most_rows) {
    table.is_cut = true;
    return;
  }
  if (object.is_object()) flatten("", object, cells);
  Row row;
  for (const auto& [heading, text] : cells) {
    // A swept key may have the name of another column.
    std::size_t column = 0;
    while (column < table.headings.size() &&
           (table.headings[column] != heading || (column < row.size() && !row[column].empty()))) {
      ++column;
    }
    if (column == most_headings) {
      table.is_cut = true;
      continue;
    }
    if (column == table.headings.size()) table.headings.push_back(heading);
    row.resize(table.headings.size());
    row[column] = text;
  }
  table.rows.push_back(std::move(row));
}

// A list of objects, or an object of objects, gives a row for each.
void add_rows(ReportTable& table, const Cells& point, const std::string& name, const Json& value) {
  if (!std::all_of(value.begin(), value.end(), [](const Json& part) { return part.is_object(); })) {
    Cells cells = point;
    if (!name.empty()) cells.emplace_back("name", name);
    return add_row(table, cells, value);
  }
  for (const auto& [key, part] : value.items()) {
    if (!part.is_object()) continue;
    add_rows(table, point, value.is_array() ? name : name.empty() ? key : name + ' ' + key, part);
  }
}

// The lists as long as "periods" are the columns of a spectrum.
void add_spectrum(ReportTable& table, const Cells& point, const Json& entry) {
  const std::size_t count = entry.at("periods").size();
  for (std::size_t i = 0; i < std::min(count, most_rows + 1); ++i) {
    Json row = Json::object();
    for (const auto& [key, list] : entry.items()) {
      if (list.is_array() && list.size() == count) {
        row[key == "periods" ? "period" : key] = list.at(i);
      }
    }
    add_row(table, point, row);
  }
}

}  // namespace

std::vector<ReportTable> report_tables(const Json& entries) {
  std::vector<ReportTable> tables;
  const auto table_called = [&](const std::string& title) -> ReportTable& {
    for (ReportTable& table : tables) {
      if (table.title == title) return table;
    }
    return tables.emplace_back(ReportTable{title});
  };
  ReportTable summary{"summary"};
  for (const Json& entry : entries) {
    Cells point;
    for (const auto& [key, value] : entry.at("point").items()) {
      point.emplace_back(key, spelled_out(value));
    }
    Json scalars = Json::object();
    for (const auto& [key, value] : entry.items()) {
      if (!value.is_structured()) {
        scalars[key] = value;
      } else if (key == "periods") {
        add_spectrum(table_called("spectrum"), point, entry);
      } else if (!is_left_out(key) && !value.empty() &&
                 (value.is_object() || value.front().is_object())) {
        add_rows(table_called(key), point, "", value);
      }
    }
    add_row(summary, point, scalars);
  }
  tables.push_back(std::move(summary));
  std::erase_if(tables, [](const ReportTable& table) { return table.headings.empty(); });
  return tables;
}

}  // namespace stiction::plotting
