#include "host/support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace stiction {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

// Insertions, deletions, changes and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> current(b.size() + 1);
  std::iota(previous.begin(), previous.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    current[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        current[j] = std::min(current[j], older[j - 2] + 1);
      }
    }
    older.swap(previous);
    previous.swap(current);
  }
  return previous[b.size()];
}

}  // namespace

std::size_t character_count(std::string_view text) {
  return text.size() -
         static_cast<std::size_t>(std::count_if(text.begin(), text.end(), continues_character));
}

std::string printable(std::string_view text, std::size_t limit) {
  std::string shown;
  std::size_t characters = 0;
  for (const char byte : text) {
    if (!continues_character(byte) && ++characters > limit) return shown + "...";
    shown += static_cast<unsigned char>(byte) < 0x20U || byte == 0x7F ? ' ' : byte;
  }
  return shown;
}

std::string quote(std::string_view text) { return '"' + printable(text) + '"'; }

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) {
    if (byte >= 'A' && byte <= 'Z') byte = static_cast<char>(byte - 'A' + 'a');
  }
  return lower;
}

std::string listed(const std::vector<std::string>& items, std::string_view conjunction) {
  constexpr std::size_t most_shown = 20;
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i == most_shown) return text + ", ...";
    if (i > 0) text += i + 1 == items.size() ? ' ' + std::string(conjunction) + ' ' : ", ";
    text += printable(items[i]);
  }
  return text;
}

std::string suggestion(std::string_view unknown, const std::vector<std::string>& known) {
  const std::string wanted = lowercase(unknown.substr(0, 64));
  const std::string* nearest = nullptr;
  std::size_t best = wanted.size() < 3 ? 1 : std::max<std::size_t>(2, wanted.size() / 3 + 1);
  for (const std::string& name : known) {
    const std::size_t distance = edit_distance(wanted, lowercase(name.substr(0, 64)));
    if (distance < best) {
      best = distance;
      nearest = &name;
    }
  }
  if (nearest != nullptr) return "Did you mean " + quote(*nearest) + "?";
  if (known.empty()) return "There is none to choose from.";
  return "Choose from " + listed(known) + ".";
}

bool naturally_before(std::string_view a, std::string_view b) {
  const auto next_piece = [](std::string_view& text) {
    const auto digits = std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
    const std::string_view piece =
        text.substr(0, std::max<std::size_t>(static_cast<std::size_t>(digits), 1));
    text.remove_prefix(piece.size());
    return piece;
  };
  while (!a.empty() && !b.empty()) {
    const std::string_view left = next_piece(a);
    const std::string_view right = next_piece(b);
    if (is_digit(left[0]) && is_digit(right[0]) && left.size() != right.size()) {
      return left.size() < right.size();
    }
    if (left != right) return left < right;
  }
  return a.size() < b.size();
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string too_many(std::string_view what, std::size_t limit) {
  return fmt::format("there are more {} than the limit of {}. Make the model smaller.", what,
                     limit);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace stiction
