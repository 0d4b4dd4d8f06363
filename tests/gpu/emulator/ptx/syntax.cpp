#include "gpu/emulator/ptx/syntax.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace stiction::emulator::ptx {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_in_word(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || is_digit(letter) ||
         letter == '_' || letter == '$' || letter == '%' || letter == '.';
}

// A floating-point literal gives its bits.
u64 literal(std::string_view word) {
  std::string_view digits = word.ends_with('U') ? word.substr(0, word.size() - 1) : word;
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    base = std::string_view("xXfFdD").find(digits[1]) == std::string_view::npos ? 8 : 16;
    digits.remove_prefix(base == 8 ? 1 : 2);
  }
  u64 value = 0;
  const auto [reached, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error != std::errc{} || reached != digits.end()) {
    throw Unsupported("the literal \"" + std::string(word) + "\" is not supported");
  }
  return value;
}

class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { advance(); }

  // Empty at the end.
  [[nodiscard]] std::string_view peek() const { return next_; }

  std::string_view take() {
    if (next_.empty()) throw Unsupported("the PTX ends in the middle of a statement");
    const std::string_view token = next_;
    advance();
    return token;
  }

  bool accept(std::string_view token) {
    if (next_ != token) return false;
    advance();
    return true;
  }

  void expect(std::string_view token) {
    if (accept(token)) return;
    throw Unsupported("expected " + std::string(token) + " but found " + std::string(next_));
  }

  u32 count() { return static_cast<u32>(literal(take())); }

 private:
  void skip_past(std::string_view end) {
    const std::size_t place = rest_.find(end, 1);
    rest_.remove_prefix(place == std::string_view::npos ? rest_.size() : place + end.size());
  }

  void advance() {
    while (!rest_.empty()) {
      if (rest_[0] <= ' ') {
        rest_.remove_prefix(1);
      } else if (rest_.starts_with("//")) {
        skip_past("\n");
      } else if (rest_.starts_with("/*")) {
        skip_past("*/");
      } else {
        break;
      }
    }
    std::size_t length = 0;
    while (length < rest_.size()) {
      if (is_in_word(rest_[length])) {
        ++length;
      } else if (rest_.substr(length, 2) == "::") {
        length += 2;
      } else {
        break;
      }
    }
    next_ = rest_.substr(0, std::max<std::size_t>(length, 1));
    rest_.remove_prefix(next_.size());
  }

  std::string_view rest_;
  std::string_view next_;
};

u64 read_number(Tokens& tokens) {
  return tokens.accept("-") ? 0 - literal(tokens.take()) : literal(tokens.take());
}

Term read_term(Tokens& tokens) {
  Term term{.is_negated = tokens.accept("!")};
  if (tokens.peek() == "-" || (!tokens.peek().empty() && is_digit(tokens.peek()[0]))) {
    term.value = read_number(tokens);
  } else {
    term.name = tokens.take();
    if (tokens.accept("+") || tokens.peek() == "-") term.value = read_number(tokens);
  }
  return term;
}

Operand read_list(Tokens& tokens, std::string_view end) {
  Operand list;
  while (!tokens.accept(end)) {
    if (!list.terms.empty()) tokens.expect(",");
    list.terms.push_back(read_term(tokens));
  }
  return list;
}

Operand read_operand(Tokens& tokens) {
  if (tokens.accept("{")) return read_list(tokens, "}");
  if (tokens.accept("(")) return read_list(tokens, ")");
  if (tokens.accept("[")) return {read_list(tokens, "]").terms, true};
  Operand operand{{read_term(tokens)}};
  if (tokens.accept("|")) operand.terms.push_back(read_term(tokens));
  return operand;
}

Variable read_variable(Tokens& tokens) {
  Variable variable{tokens.take(), {}};
  u32 element = 0;
  while (tokens.peek().starts_with('.')) {
    const std::string_view word = tokens.take();
    if (word == ".align") {
      // After the type it is the alignment of what a pointer points at.
      const u32 alignment = tokens.count();
      if (element == 0) variable.alignment = alignment;
    } else if (element == 0) {
      element = bits_of(word.substr(1)) / 8;
      if (element == 0)
        throw Unsupported("a variable of " + std::string(word) + " is not supported");
    }
  }
  variable.name = tokens.take();
  variable.alignment = std::max(variable.alignment, element);
  variable.bytes = element;
  while (tokens.accept("[")) {
    variable.bytes *= tokens.peek() == "]" ? 0 : tokens.count();
    tokens.expect("]");
  }
  if (!tokens.accept("=")) return variable;
  for (const Term& term : read_operand(tokens).terms) {
    if (!term.name.empty()) throw Unsupported("an address as an initial value is not supported");
    for (u32 byte = 0; byte < element; ++byte) {
      variable.initial.push_back(static_cast<std::byte>(term.value >> 8 * byte));
    }
  }
  return variable;
}

std::vector<Variable> read_parameters(Tokens& tokens) {
  std::vector<Variable> parameters;
  if (!tokens.accept("(")) return parameters;
  while (!tokens.accept(")")) {
    if (!parameters.empty()) tokens.expect(",");
    parameters.push_back(read_variable(tokens));
  }
  return parameters;
}

// One that is only declared has no body.
std::pair<std::string_view, Function> read_function(Tokens& tokens) {
  Function function;
  function.is_entry = tokens.take() == ".entry";
  function.results = read_parameters(tokens);
  const std::string_view name = tokens.take();
  function.parameters = read_parameters(tokens);
  while (tokens.peek() != "{") {
    const std::string_view word = tokens.take();
    if (word == ";") return {name, function};
    if (word != ".maxntid" && word != ".reqntid") continue;
    function.max_threads = tokens.count();
    while (tokens.accept(",")) function.max_threads *= tokens.count();
  }
  const char* begin = tokens.peek().data();
  for (int depth = 0; function.body.empty();) {
    const std::string_view token = tokens.take();
    if (token == "{") ++depth;
    if (token == "}" && --depth == 0) function.body = {begin, token.data() + 1};
  }
  return {name, function};
}

Operand read_registers(Tokens& tokens) {
  while (tokens.peek().starts_with('.')) {
    const std::string_view type = tokens.take();
    if (bits_of(type.substr(1)) == 0) {
      throw Unsupported("a register of " + std::string(type) + " is not supported");
    }
  }
  Operand registers;
  do {
    registers.terms.push_back({tokens.take()});
    if (tokens.accept("<")) {
      registers.terms.back().value = tokens.count();
      tokens.expect(">");
    }
  } while (tokens.accept(","));
  tokens.expect(";");
  return registers;
}

Statement read_statement(Tokens& tokens) {
  using Kind = Statement::Kind;
  if (tokens.accept("{")) return {Kind::Open};
  if (tokens.accept("}")) return {Kind::Close};
  // Inline assembly may leave out the space before the type.
  if (tokens.peek().starts_with(".reg")) {
    tokens.take();
    return {.kind = Kind::Registers, .operands = {read_registers(tokens)}};
  }
  if (tokens.peek().starts_with('.')) {
    Statement declaration{.kind = Kind::Variable, .variable = read_variable(tokens)};
    tokens.expect(";");
    return declaration;
  }
  Statement statement{Kind::Instruction};
  if (tokens.accept("@")) statement.guard = read_term(tokens);
  statement.word = tokens.take();
  if (tokens.accept(":")) {
    if (!tokens.accept(".branchtargets")) return {Kind::Label, statement.word};
    return {Kind::BranchTargets, statement.word, {}, {read_list(tokens, ";")}};
  }
  while (!tokens.accept(";")) {
    if (!statement.operands.empty()) tokens.expect(",");
    statement.operands.push_back(read_operand(tokens));
  }
  return statement;
}

}  // namespace

u32 bits_of(std::string_view type) {
  if (type == "pred") return 1;
  if (type.empty() || std::string_view("busf").find(type[0]) == std::string_view::npos) return 0;
  const std::string_view bits = type.substr(1);
  const bool is_known =
      bits == "32" || bits == "64" || (type[0] != 'f' && (bits == "8" || bits == "16"));
  return is_known ? static_cast<u32>(literal(bits)) : 0;
}

Module::Module(std::string text) : text_(std::move(text)) {
  for (Tokens tokens(text_); !tokens.peek().empty();) {
    if (tokens.accept(".visible") || tokens.accept(".extern") || tokens.accept(".weak")) continue;
    const std::string_view word = tokens.peek();
    if (tokens.accept(".version") || tokens.accept(".address_size")) {
      tokens.take();
    } else if (tokens.accept(".target")) {
      const std::string_view name = tokens.take();
      std::from_chars(name.data() + name.find('_') + 1, name.data() + name.size(), target);
    } else if (word == ".entry" || word == ".func") {
      auto [name, function] = read_function(tokens);
      if (!function.body.empty()) functions.emplace(name, std::move(function));
    } else if (word == ".global" || word == ".const" || word == ".shared") {
      const Variable variable = read_variable(tokens);
      variables.emplace(variable.name, variable);
      tokens.expect(";");
    } else {
      throw Unsupported("the directive " + std::string(word) + " is not supported");
    }
  }
}

std::vector<Statement> parse_body(std::string_view body) {
  std::vector<Statement> statements;
  for (Tokens tokens(body); !tokens.peek().empty();) {
    if (tokens.accept(".pragma")) {
      while (!tokens.accept(";")) tokens.take();
    } else if (!tokens.accept(";")) {
      statements.push_back(read_statement(tokens));
    }
  }
  return statements;
}

}  // namespace stiction::emulator::ptx
