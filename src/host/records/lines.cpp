#include "host/records/lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "host/support/limits.hpp"
#include "stiction/error.hpp"

namespace stiction::records {
namespace {

// DOS programs end a file with 0x1A.
bool is_space(char byte) { return byte == ' ' || byte == '\t' || byte == '\f' || byte == '\x1A'; }

}  // namespace

Lines::Lines(std::string_view bytes, std::string_view name) : name_(name), rest_(bytes) {
  if (bytes.find('\0') != std::string_view::npos) {
    throw InputError(
        file(),
        "this is not plain text, but UTF-16, a workbook or another binary file. Save it as CSV in "
        "UTF-8. " +
            std::string(advice_on_other_formats));
  }
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
}

bool Lines::advance() {
  if (rest_.empty()) return false;
  const auto* const end =
      std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
  line_ = {rest_.begin(), end};
  rest_.remove_prefix(line_.size());
  if (!rest_.empty()) {
    const bool is_lf = *end == '\n';
    rest_.remove_prefix(is_lf                         ? 1
                        : rest_.starts_with("\r\r\n") ? 3
                        : rest_.starts_with("\r\n")   ? 2
                                                      : 1);
  }
  ++number_;
  return true;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

bool is_blank(std::string_view line) {
  return std::all_of(line.begin(), line.end(), [](char byte) {
    return is_space(byte) || byte == ',' || byte == ';' || byte == '"';
  });
}

bool is_comment(std::string_view line) {
  constexpr std::array<std::string_view, 6> marks{"#", "%", "!", "//", "```", "sep="};
  constexpr std::array<std::string_view, 7> spreadsheet_errors{
      "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  line = trimmed(line);
  if (line.empty() || (line[0] >= '0' && line[0] <= '9')) return false;
  if (line[0] == '"') line.remove_prefix(1);
  const auto begins = [line](std::string_view start) { return line.starts_with(start); };
  return std::any_of(marks.begin(), marks.end(), begins) &&
         std::none_of(spreadsheet_errors.begin(), spreadsheet_errors.end(), begins);
}

void split(std::string_view line, char separator, Cells& cells) {
  split_whole(line.substr(0, line.find(" # ")), separator, limits::record_columns, cells);
}

void split_whole(std::string_view line, char separator, std::size_t most_columns, Cells& cells) {
  cells.clear();
  const bool by_spaces = separator == ' ';
  const char* at = line.data();
  const char* const last = at + line.size();
  while (cells.size() <= most_columns) {
    while (at != last && is_space(*at) && (by_spaces || *at != separator)) ++at;
    if (by_spaces && at == last) return;
    const char* const first = at;
    if (at != last && *at == '"') {
      for (bool is_quoted = false; at != last && (is_quoted || *at == '"'); ++at) {
        if (*at == '"') is_quoted = !is_quoted;
      }
    }
    while (at != last && (by_spaces ? !is_space(*at) : *at != separator)) ++at;
    std::string_view cell = trimmed({first, at});
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
      cell = trimmed(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
    if (at == last) return;
    ++at;
  }
}

}  // namespace stiction::records
