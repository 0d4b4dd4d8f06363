#include "host/expr/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "host/expr/syntax.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::expr {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

constexpr std::array<std::string_view, 19> symbols{"**", "<=", ">=", "==", "!=", "..", "+",
                                                   "-",  "*",  "/",  "^",  "<",  ">",  "=",
                                                   "(",  ")",  "[",  "]",  ","};

// What comes from other languages, or pasted from a paper, and what to write in its place.
constexpr std::array<Pair, 19> replacements{{
    {"&", "and"}, {"||", "or"}, {"|", "abs(...)"},  {"!", "not"},    {"{", "("},
    {"}", ")"},   {"−", "-"},   {"–", "-"},         {"×", "*"},      {"·", "*"},
    {"⋅", "*"},   {"÷", "/"},   {"²", "^2"},        {"³", "^3"},     {"≤", "<="},
    {"≥", ">="},  {"≠", "!="},  {"√", "sqrt(...)"}, {"\u00A0", " "},
}};

// Ranges of UTF-8 sequences, which sort as their code points do: micro, accented Latin, Greek,
// subscripts.
constexpr std::array<Pair, 6> letter_ranges{
    {{"µ", "µ"}, {"À", "Ö"}, {"Ø", "ö"}, {"ø", "ɏ"}, {"Ά", "ϵ"}, {"₀", "₉"}}};

std::string_view first_character(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U) {
    ++length;
  }
  return text.substr(0, length);
}

bool is_letter(std::string_view character) {
  const char byte = character[0];
  if ((byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_') return true;
  return std::any_of(letter_ranges.begin(), letter_ranges.end(), [&](const Pair& range) {
    return character >= range.first && character <= range.second;
  });
}

Token number_token(std::string_view rest, std::size_t offset) {
  double value = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
  std::string_view text = rest.substr(0, static_cast<std::size_t>(end - rest.data()));
  if (error != std::errc{}) {
    throw ExpressionError{
        offset,
        fmt::format("the number {} is outside the range of double precision. Rescale the model.",
                    printable(text))};
  }
  // In 1..n the first point is not a decimal point.
  if (text.ends_with('.') && rest.substr(text.size()).starts_with('.')) text.remove_suffix(1);
  return {Token::Kind::Number, text, offset, value};
}

Token next_token(std::string_view rest, std::size_t offset) {
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    return number_token(rest, offset);
  }
  if (const std::size_t length = name_length(rest); length > 0) {
    require_short_name(rest.substr(0, length), offset);
    return {Token::Kind::Name, rest.substr(0, length), offset};
  }
  for (const std::string_view symbol : symbols) {
    if (rest.starts_with(symbol)) {
      return {Token::Kind::Symbol, rest.substr(0, symbol.size()), offset};
    }
  }
  const std::string cause = fmt::format("the character {} has no meaning in an expression.",
                                        quote(first_character(rest)));
  if (rest[0] == '\'') {
    throw ExpressionError{offset, cause + " Write x' = v as \"dx = v*dt\"."};
  }
  if (rest[0] == '%') {
    throw ExpressionError{offset, cause + " Write a % b as mod(a, b), and 5% as 0.05."};
  }
  for (const auto& [foreign, own] : replacements) {
    if (rest.starts_with(foreign)) {
      throw ExpressionError{offset, fmt::format("{} Write {} in its place.", cause, quote(own))};
    }
  }
  throw ExpressionError{offset, cause + " Remove it: names are made of letters, digits and _."};
}

}  // namespace

std::size_t name_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    const std::string_view character = first_character(text.substr(length));
    if (!is_letter(character) && (length == 0 || !is_digit(character[0]))) break;
    length += character.size();
  }
  return length;
}

void require_short_name(std::string_view name, std::size_t offset) {
  if (name.size() <= limits::name_bytes) return;
  throw ExpressionError{offset,
                        fmt::format("the name {} is longer than the limit of {} bytes. Shorten it.",
                                    quote(name), limits::name_bytes)};
}

std::vector<Token> tokenize(std::string_view text) {
  if (text.size() > limits::expression_bytes) {
    throw ExpressionError{
        0, fmt::format(
               "the expression is longer than the limit of {} bytes. Split it with \"define\".",
               limits::expression_bytes)};
  }
  std::vector<Token> tokens;
  constexpr std::string_view spaces = " \t\r\n";
  for (std::size_t offset = text.find_first_not_of(spaces); offset != std::string_view::npos;) {
    tokens.push_back(next_token(text.substr(offset), offset));
    offset = text.find_first_not_of(spaces, offset + tokens.back().text.size());
  }
  tokens.push_back({Token::Kind::End, "", text.size()});
  return tokens;
}

}  // namespace stiction::expr
