#include "host/plot/report_tables.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "host/plot/points.hpp"
#include "host/result/json_writer.hpp"

namespace stiction::plotting {
namespace {

using result::Json;

constexpr std::size_t most_rows = 2000;

struct HeadedCell {
  std::string heading;
  std::string text;
};
using HeadedCells = std::vector<HeadedCell>;

using Wording = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string worded(Wording wording, std::string_view key, std::string_view otherwise) {
  for (const auto& [own, words] : wording) {
    if (own == key) return std::string(words);
  }
  return std::string(otherwise);
}

std::string table_title(const std::string& key) {
  return worded({{"model", "Identified model"}, {"periods", "spectrum"}}, key, key);
}

std::string column_heading(const std::string& key) {
  return worded({{"interval", "95% Wilson interval"}, {"periods", "period"}}, key, key);
}

// For the column that names the members of a collection.
std::string member_heading(const std::string& key) {
  return worded({{"observables", "observable"}, {"sensitivities", "with respect to"}}, key, "name");
}

// Groups in a list or under their names, each of which makes a row.
bool is_collection(const Json& value) {
  return value.is_structured() &&
         std::all_of(value.begin(), value.end(), [](const Json& part) { return part.is_object(); });
}

// The error of a "mean" or a "value", or of a lone "probability", is "stderr". That of KEY is
// KEY_stderr.
std::string cell_text(const Json& group, const std::string& key, bool is_main) {
  const Json& value = group.at(key);
  if (value.is_null()) return "";
  is_main = is_main || (key == "probability" && !group.contains("mean"));
  const auto error = group.find(is_main ? "stderr" : key + "_stderr");
  if (error == group.end() || error->is_null()) return spelled_out(value);
  return result::with_error(result::number(value), result::number(*error));
}

void drop_empty_columns(ReportTable& table) {
  for (result::Row& row : table.rows) row.resize(table.headings.size());
  for (std::size_t column = table.headings.size(); column-- > 0;) {
    const auto is_filled = [&](const result::Row& row) { return !row[column].empty(); };
    if (std::any_of(table.rows.begin(), table.rows.end(), is_filled)) continue;
    const auto offset = static_cast<std::ptrdiff_t>(column);
    table.headings.erase(table.headings.begin() + offset);
    for (result::Row& row : table.rows) row.erase(row.begin() + offset);
  }
}

// Each row starts with its `lead`: the sweep point, and the names of what holds it.
class Tabulator {
 public:
  explicit Tabulator(std::vector<ReportTable>& tables) : tables_(tables) {}

  void add_entry(const HeadedCells& lead, const Json& entry) {
    Json plain = Json::object();
    Json lists = Json::object();
    for (const auto& [key, value] : entry.items()) {
      if (!value.is_structured()) {
        plain[key] = value;
      } else if (is_collection(value)) {
        add_members(table_title(key), member_heading(key), lead, value);
      } else if (value.is_object()) {
        add_group(table_title(key), lead, value);
      } else {
        lists[key] = value;
      }
    }
    if (!lists.empty()) add_lists(lead, lists);
    add_group("summary", lead, plain);
  }

 private:
  // Side by side, as the columns of one table.
  void add_lists(const HeadedCells& lead, const Json& lists) {
    for (std::size_t i = 0; i < std::min(lists.front().size(), most_rows + 1); ++i) {
      Json row = Json::object();
      for (const auto& [key, list] : lists.items()) row[key] = i < list.size() ? list[i] : Json();
      add_group(table_title(lists.begin().key()), lead, row);
    }
  }

  void add_members(const std::string& title, const std::string& heading, const HeadedCells& lead,
                   const Json& members, const std::string& outer_name = "") {
    for (const auto& [name, member] : members.items()) {
      if (is_collection(member)) {
        add_members(title, heading, lead, member, outer_name + name + ' ');
        continue;
      }
      HeadedCells own = lead;
      if (members.is_object()) {
        own.push_back({heading, outer_name + name});
        add_group(title, own, member);
      } else {
        // An item of a list is known by its first field, as a level is by its steps.
        Json rest = member;
        rest.erase(rest.begin());
        own.push_back({member.begin().key(), spelled_out(member.front())});
        add_group(title, own, rest);
      }
    }
  }

  void add_group(const std::string& title, const HeadedCells& lead, const Json& group) {
    // Before the tables of its collections.
    const std::size_t table = position_of(title);
    HeadedCells cells = lead;
    add_cells(title, lead, "", group, cells);
    if (cells.size() > lead.size()) add_row(tables_[table], cells);
  }

  // An inner group gives more columns, and an inner collection a table of its own.
  void add_cells(const std::string& title, const HeadedCells& lead, const std::string& outer,
                 const Json& group, HeadedCells& cells) {
    for (const auto& [key, value] : group.items()) {
      const bool is_main = key == "mean" || key == "value";
      const std::string heading = outer.empty() ? column_heading(key)
                                  : is_main     ? outer
                                                : outer + ' ' + key;
      if (is_collection(value)) {
        add_members(title + ": " + heading, member_heading(key), lead, value);
      } else if (value.contains("lower") && value.contains("upper")) {
        cells.push_back(
            {heading, spelled_out(value.at("lower")) + " to " + spelled_out(value.at("upper"))});
      } else if (value.is_object()) {
        add_cells(title, lead, heading, value, cells);
      } else if (!value.is_array() && !key.ends_with("stderr")) {
        cells.push_back({heading, cell_text(group, key, is_main)});
      }
    }
  }

  std::size_t position_of(const std::string& title) {
    for (std::size_t i = 0; i < tables_.size(); ++i) {
      if (tables_[i].title == title) return i;
    }
    tables_.push_back({title});
    return tables_.size() - 1;
  }

  static void add_row(ReportTable& table, const HeadedCells& cells) {
    table.is_cut = table.rows.size() == most_rows;
    if (table.is_cut) return;
    result::Row& row = table.rows.emplace_back(table.headings.size());
    // A swept key may have the name of a field, so no column is filled twice.
    std::vector<bool> is_taken(row.size());
    for (const auto& [heading, text] : cells) {
      std::size_t column = 0;
      while (column < row.size() && (is_taken[column] || table.headings[column] != heading))
        ++column;
      if (column == row.size()) {
        table.headings.push_back(heading);
        row.emplace_back();
        is_taken.push_back(false);
      }
      row[column] = text;
      is_taken[column] = true;
    }
  }

  std::vector<ReportTable>& tables_;
};

}  // namespace

std::vector<ReportTable> report_tables(const result::Result& result) {
  std::vector<ReportTable> tables;
  Tabulator tabulator(tables);
  // One past the limit marks the tables as cut.
  for (std::size_t entry = 0; entry < std::min(result.entries.size(), most_rows + 1); ++entry) {
    HeadedCells point;
    for (const result::Coordinate& swept : result.coordinates)
      point.push_back({swept.key, spelled_out(swept.at(entry))});
    Json fields = entry_json(result, entry);
    fields.erase("point");
    tabulator.add_entry(point, fields);
  }
  for (ReportTable& table : tables) drop_empty_columns(table);
  std::erase_if(tables, [](const ReportTable& table) { return table.headings.empty(); });
  return tables;
}

}  // namespace stiction::plotting
