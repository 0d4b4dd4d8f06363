#include "host/records/headings.hpp"

#include <algorithm>
#include <initializer_list>

#include "host/records/lines.hpp"
#include "host/support/text.hpp"

namespace stiction::records {
namespace {

using List = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, List list) {
  return std::find(list.begin(), list.end(), word) != list.end();
}

bool starts_with_any(std::string_view word, List list) {
  return std::any_of(list.begin(), list.end(),
                     [word](std::string_view start) { return word.starts_with(start); });
}

// In lower case. A unit such as m/s^2 is one word.
std::vector<std::string> words_of(std::string_view text) {
  constexpr std::size_t most_read = 1'000;
  std::string spaced = lowercase(text.substr(0, most_read));
  std::replace_if(
      spaced.begin(), spaced.end(),
      [](char byte) { return std::string_view("()[]{}_,.:;-#\"").find(byte) != std::string::npos; },
      ' ');
  Cells words;
  split(spaced, ' ', words);
  return {words.begin(), words.end()};
}

std::string without_unit(std::string_view heading) {
  return lowercase(trimmed(heading.substr(0, heading.find_first_of("(["))));
}

// Those of the first row that has any.
template <class Test>
std::vector<std::size_t> columns_where(const Headings& headings, const Test& passes) {
  std::vector<std::size_t> found;
  for (const std::vector<std::string>& row : headings) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (passes(row[column])) found.push_back(column);
    }
    if (!found.empty()) break;
  }
  return found;
}

// In a_g it stands for the ground.
bool names_unit_g(std::string_view heading) {
  const std::string text = replaced(replaced(lowercase(heading), "_g", "_ground"), "g's", "g");
  const std::vector<std::string> words = words_of(text);
  const auto is_unit = [](const std::string& before, const std::string& word) {
    return word == "g" && is_among(before, {"in", "of"});
  };
  return (!words.empty() && words.back() == "g") ||
         std::adjacent_find(words.begin(), words.end(), is_unit) != words.end() ||
         text.find("(g)") != std::string::npos || text.find("[g]") != std::string::npos;
}

}  // namespace

std::vector<std::size_t> columns_called(const Headings& headings, std::string_view name) {
  name = trimmed(name);
  if (name.empty()) return {};
  const std::string lower = lowercase(name);
  auto found = columns_where(headings, [&](const std::string& cell) { return cell == name; });
  if (found.empty()) {
    found =
        columns_where(headings, [&](const std::string& cell) { return lowercase(cell) == lower; });
  }
  if (found.empty()) {
    found = columns_where(headings,
                          [&](const std::string& cell) { return without_unit(cell) == lower; });
  }
  return found;
}

std::vector<std::size_t> time_columns(const Headings& headings) {
  return columns_where(headings, names_time);
}

std::string heading_of(const Headings& headings, std::size_t column) {
  std::string all;
  for (auto row = headings.rbegin(); row != headings.rend(); ++row) {
    if (column >= row->size() || (*row)[column].empty()) continue;
    all += (all.empty() ? "" : " ") + (*row)[column];
  }
  return all;
}

bool names_time(std::string_view heading) {
  const std::vector<std::string> words = words_of(heading);
  return !words.empty() && words.size() <= 3 &&
         std::find(words.begin(), words.end(), "history") == words.end() &&
         std::find(words.begin(), words.end(), "series") == words.end() &&
         (is_among(words[0], {"t", "time", "times", "temps", "tiempo", "tempo", "zeit"}) ||
          (words.size() == 1 && is_among(words[0], {"s", "sec", "seconds"})));
}

bool names_row_numbers(std::string_view heading) {
  const std::vector<std::string> words = words_of(heading);
  if (words.empty()) return true;
  const std::string& word = words.size() == 2 && words[0] == "time" ? words[1] : words[0];
  return is_among(word, {"i", "n", "no", "nr", "id", "idx", "index", "number", "point", "row",
                         "sample", "step", "unnamed"});
}

std::string other_time_unit(std::string_view heading) {
  for (const std::string& word : words_of(heading)) {
    if (is_among(word, {"ms", "msec", "milliseconds", "us", "\xC2\xB5s", "min", "minutes"})) {
      return word;
    }
  }
  return "";
}

Record::Quantity quantity_in(std::string_view text) {
  Record::Quantity quantity = Record::Quantity::Unstated;
  for (const std::string& word : words_of(text)) {
    if (starts_with_any(word, {"acc", "acel"}) || is_among(word, {"g", "gal"})) {
      quantity = Record::Quantity::Acceleration;
    } else if (starts_with_any(word, {"veloc", "vitesse"}) ||
               is_among(word, {"vel", "m/s", "cm/s", "mm/s", "in/s", "cm/sec", "in/sec"})) {
      quantity = Record::Quantity::Velocity;
    } else if (starts_with_any(word, {"displ", "d\xC3\xA9pl", "despl"}) ||
               is_among(word, {"dis", "disp"})) {
      quantity = Record::Quantity::Displacement;
    }
  }
  return quantity;
}

std::string acceleration_unit(std::string_view text) {
  std::string spelled = replaced(lowercase(text), "=", " ");
  for (const char* per_square_second : {" s-2", " s^-2", ".s-2", "_s2"})
    spelled = replaced(spelled, per_square_second, "/s2");
  for (std::string word : words_of(spelled)) {
    if (word == "gal" || word == "gals") return "cm/s^2";
    if (word == "%g" || word == "mg") return word;
    word = replaced(word, "sec", "s");
    const std::size_t slash = std::min(word.find('/'), word.size());
    const std::string length = word.substr(0, slash);
    if (is_among(length, {"m", "cm", "mm", "in", "ft"}) &&
        is_among(word.substr(slash), {"/s2", "/s^2", "/s/s", "/s**2", "/s\xC2\xB2"}))
      return length + "/s^2";
  }
  return names_unit_g(text) ? "g" : "";
}

}  // namespace stiction::records
