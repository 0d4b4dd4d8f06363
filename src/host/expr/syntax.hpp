// Parsing: text to a syntax tree that remembers where each part stood.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stiction::expr {

// A fault at a byte offset of an expression. The caller knows the file and the key.
struct ExpressionError {
  std::size_t offset;
  std::string message;
};

struct Syntax {
  enum class Kind {
    Number,
    Name,    // text[parts]suffix, as in q[i + 1]_dot
    Call,    // text(parts)
    Prefix,  // text parts[0]
    Chain,   // parts joined from left to right; each but the first has its `joint`
    Range,   // parts[0]..parts[1]
  };

  Kind kind = Kind::Number;
  std::size_t offset = 0;
  double number = 0;
  std::string text = {};
  std::string suffix = {};
  std::vector<Syntax> parts = {};
  std::string joint = {};
  std::size_t joint_offset = 0;
  std::size_t text_bytes = 0;  // of the whole expression, and only in its root
};

struct Loop {
  std::string index;
  Syntax range;
};

// left [= right] [for i in a..b, j in c..d]
struct Statement {
  Syntax left;
  std::optional<Syntax> right;
  std::vector<Loop> loops;
};

Syntax parse_expression(std::string_view text);
Statement parse_statement(std::string_view text);

bool is_name(std::string_view text);

}  // namespace stiction::expr
