#include "host/result/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/support/text.hpp"

namespace stiction::result {
namespace {

std::string execution_line(const Result& result) {
  const Execution& execution = result.execution;
  const std::size_t points = result.entries.size();
  const auto count = [](std::int64_t number, std::string_view noun) {
    return counted(static_cast<std::uint64_t>(number), noun);
  };
  // Where each point chooses its own paths, they differ.
  const bool differ =
      std::any_of(result.entries.begin(), result.entries.end(),
                  [&](const auto& entry) { return entry->paths != result.entries[0]->paths; });
  return fmt::format(
      "\n{}{} on {} ({}{}{}): compiled in {:.2f} s, integrated in {:.2f} s\n",
      points > 1 ? fmt::format("{} points{} of ", points, differ ? ", the first" : "") : "",
      count(result.entries[0]->paths, "path"), printable(execution.backend),
      printable(execution.device.value_or(""), 200),
      execution.backend == "cpu" ? ", " + count(execution.threads, "thread") : "",
      execution.ranks ? ", " + count(*execution.ranks, "rank") : "",
      execution.seconds.compile.value_or(0), execution.seconds.integrate.value_or(0));
}

}  // namespace

ShownPoints::ShownPoints(const Result& result, std::size_t most)
    : result_(result), size_(std::min(most, result.entries.size())) {}

Row ShownPoints::headings(const Row& own) const {
  Row row;
  for (const Coordinate& coordinate : result_.coordinates) row.push_back(printable(coordinate.key));
  row.insert(row.end(), own.begin(), own.end());
  return row;
}

Row ShownPoints::cells(std::size_t entry, const Row& own) const {
  Row row;
  for (const Coordinate& coordinate : result_.coordinates) {
    const Json& value = coordinate.at(entry);
    row.push_back(value.is_number() ? rounded(number(value), 10) : printable(plain_text(value)));
  }
  row.insert(row.end(), own.begin(), own.end());
  return row;
}

std::string ShownPoints::note_of_omitted() const {
  if (size_ == result_.entries.size()) return "";
  return fmt::format("\nThese are the first {} points. For all of them, add `save=result.csv`.\n",
                     size_);
}

std::string ShownPoints::closing_lines() const {
  std::string text = note_of_omitted();
  std::int64_t fallbacks = 0;
  for (const auto& entry : result_.entries) fallbacks += entry->fallbacks.value_or(0);
  if (fallbacks > 0) {
    text += fmt::format("\n{} steps {}.\n", fallbacks,
                        result_.study.contains(Json::json_pointer("/model/constraints"))
                            ? "found no root along the normal, and went to the nearest point"
                            : "went on with contact forces that had not converged");
  }
  if (const Json& study = result_.study;
      study.contains("pool") && !study["pool"].empty() && study.value("paths", Json()) != 1) {
    text +=
        "\nThe errors count every path as independent. They describe these records, and not others "
        "like them.\n";
  }
  if (const auto& shard = result_.shard) {
    text += fmt::format(
        "\nThese are the paths of shard {}/{} alone. Join all with \"stiction merge\".\n",
        shard->index, shard->count);
  }
  return text + execution_line(result_);
}

}  // namespace stiction::result
