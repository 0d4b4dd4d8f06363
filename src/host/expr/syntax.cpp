#include "host/expr/syntax.hpp"

#include <fmt/core.h>

#include "host/expr/binding.hpp"
#include "host/expr/tokens.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::expr {
namespace {

using Kind = Syntax::Kind;

Binding level_of(const Token& token) {
  const std::string_view text = token.text;
  if (text == "or") return Disjunction;
  if (text == "and") return Conjunction;
  if (text == "<" || text == "<=" || text == ">" || text == ">=" || text == "==" || text == "!=") {
    return Comparison;
  }
  if (text == "+" || text == "-") return Sum;
  if (text == "*" || text == "/") return Product;
  return text == "^" || text == "**" ? Exponent : Atom;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(tokenize(text)) {}

  Syntax whole_expression() {
    Syntax syntax = expression(Disjunction);
    expect("");
    syntax.text_bytes = peek().offset;
    return syntax;
  }

  Statement whole_statement() {
    Statement statement{expression(Disjunction), std::nullopt, {}};
    if (accept("=")) statement.right = expression(Disjunction);
    while (accept("for") || (!statement.loops.empty() && accept(","))) {
      const Token index = take();
      if (index.kind != Token::Kind::Name || !accept("in")) {
        throw ExpressionError{index.offset, "a loop is written \"for i in 1..n\"."};
      }
      statement.loops.push_back({std::string(index.text), index_or_range()});
      if (statement.loops.back().range.kind != Kind::Range) expect("..");
    }
    expect("");
    return statement;
  }

 private:
  [[nodiscard]] const Token& peek() const { return tokens_[position_]; }

  const Token& take() {
    const Token& token = peek();
    if (token.kind != Token::Kind::End) ++position_;
    return token;
  }

  bool accept(std::string_view text) {
    if (peek().text != text) return false;
    take();
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) throw ExpressionError{peek().offset, complaint(text)};
  }

  [[nodiscard]] std::string complaint(std::string_view wanted) const {
    const Token& found = peek();
    const Token& before = tokens_[position_ - 1];
    if (found.kind == Token::Kind::End) {
      return fmt::format("the expression ends before its {}. Add it.", quote(wanted));
    }
    if (found.text == "for") {
      return "\"for\" may only end an equation or a key. For a sum, write sum(i, 1, n, ...).";
    }
    if (found.kind != Token::Kind::Symbol || found.text == "(") {
      return fmt::format("an operator is missing between {} and {}. A product needs its \"*\".",
                         quote(before.text), quote(found.text));
    }
    if (found.text == "," && before.kind == Token::Kind::Number) {
      return "a comma has no place here. Write decimals with a point, as in 0.5.";
    }
    if (found.text == "=") return "\"=\" has no place here. To compare two values, write \"==\".";
    if (!wanted.empty()) {
      return fmt::format("{} appears where {} is needed. Check the brackets.", quote(found.text),
                         quote(wanted));
    }
    return fmt::format("{} has no place here. Remove it, or check the brackets.",
                       quote(found.text));
  }

  // An expression one level of nesting down.
  Syntax nested(Binding lowest) {
    if (++depth_ > limits::nesting) {
      throw ExpressionError{
          peek().offset,
          fmt::format("the expression is nested more than {} deep. Name its parts with \"define\".",
                      limits::nesting)};
    }
    Syntax syntax = expression(lowest);
    --depth_;
    return syntax;
  }

  Syntax expression(int lowest) {
    Syntax left = operand();
    for (Binding level = level_of(peek()); level != Atom && level >= lowest;
         level = level_of(peek())) {
      Syntax chain{.kind = Kind::Chain, .offset = left.offset};
      chain.parts.push_back(std::move(left));
      while (level_of(peek()) == level) {
        const Token joint = take();
        if (level == Comparison && chain.parts.size() > 1) {
          throw ExpressionError{joint.offset,
                                "comparisons cannot be chained. Write a < b and b < c."};
        }
        chain.parts.push_back(level == Exponent ? nested(Sign) : expression(level + 1));
        chain.parts.back().joint = joint.text == "**" ? "^" : joint.text;
        chain.parts.back().joint_offset = joint.offset;
      }
      left = std::move(chain);
    }
    return left;
  }

  Syntax operand() {
    const Token token = take();
    Syntax syntax{.kind = Kind::Number,
                  .offset = token.offset,
                  .number = token.number,
                  .text = std::string(token.text)};
    // "not" is a name like any other unless an operand follows.
    const bool is_not =
        token.text == "not" &&
        (peek().text == "(" || (peek().kind < Token::Kind::Symbol && level_of(peek()) == Atom));
    if (is_not || token.text == "-" || token.text == "+") {
      syntax.kind = Kind::Prefix;
      syntax.parts.push_back(nested(is_not ? Negation : Sign));
    } else if (token.text == "(") {
      syntax = nested(Disjunction);
      expect(")");
    } else if (token.kind == Token::Kind::Name) {
      finish_name(syntax);
    } else if (token.kind == Token::Kind::End) {
      throw ExpressionError{
          token.offset,
          "the expression ends where a value is needed. Add a number, a name or a bracket."};
    } else if (token.kind != Token::Kind::Number) {
      throw ExpressionError{
          token.offset,
          fmt::format(
              "{} appears where a value is needed. Put a number, a name or a bracket there.",
              quote(token.text))};
    }
    return syntax;
  }

  void finish_name(Syntax& syntax) {
    syntax.kind = Kind::Name;
    if (accept("(")) {
      syntax.kind = Kind::Call;
      if (accept(")")) return;
      do {
        syntax.parts.push_back(nested(Disjunction));
      } while (accept(","));
      expect(")");
    } else if (accept("[")) {
      do {
        syntax.parts.push_back(index_or_range());
      } while (accept(","));
      const std::size_t after = peek().offset + 1;
      expect("]");
      if (peek().offset == after && peek().text.starts_with('_')) syntax.suffix = take().text;
    }
  }

  Syntax index_or_range() {
    Syntax first = nested(Disjunction);
    if (!accept("..")) return first;
    Syntax range{.kind = Kind::Range, .offset = first.offset};
    range.parts.push_back(std::move(first));
    range.parts.push_back(nested(Disjunction));
    return range;
  }

  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  int depth_ = 0;
};

}  // namespace

Syntax parse_expression(std::string_view text) { return Parser(text).whole_expression(); }

Statement parse_statement(std::string_view text) { return Parser(text).whole_statement(); }

bool is_name(std::string_view text) { return !text.empty() && name_length(text) == text.size(); }

}  // namespace stiction::expr
