// Splitting an expression into numbers, names and symbols.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace stiction::expr {

struct Token {
  enum class Kind { Number, Name, Symbol, End };

  Kind kind;
  std::string_view text;
  std::size_t offset;
  double number = 0;
};

// The last token is End. Throws ExpressionError.
std::vector<Token> tokenize(std::string_view text);

// The number of bytes that the name at the start of `text` takes; 0 if there is none.
std::size_t name_length(std::string_view text);

// Throws ExpressionError past limits::name_bytes.
void require_short_name(std::string_view name, std::size_t offset);

}  // namespace stiction::expr
