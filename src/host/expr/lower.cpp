#include "host/expr/lower.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "host/expr/composite.hpp"
#include "host/expr/hints.hpp"
#include "host/expr/tokens.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::expr {
namespace {

using Kind = Syntax::Kind;

bool has_differential(Expr value) { return value.depends_on(on::differentials); }

[[noreturn]] void refuse_nonlinear(std::size_t offset, std::string_view where) {
  throw ExpressionError{
      offset, fmt::format("an equation must be linear in dt and in each dW, but here one appears "
                          "{}. Write each term as a coefficient times one differential.",
                          where)};
}

// Terms that are added, or chosen between, must all have a differential or all have none.
void require_alike(Expr a, std::size_t a_offset, Expr b, std::size_t b_offset) {
  if (has_differential(a) == has_differential(b) || a.is(0) || b.is(0)) return;
  throw ExpressionError{has_differential(a) ? b_offset : a_offset,
                        "this term has no differential. Multiply it by dt, or by a dW."};
}

Expr join(Expr a, std::size_t a_offset, const Syntax& right, Expr b) {
  const std::string& joint = right.joint;
  if (joint == "+" || joint == "-") {
    require_alike(a, a_offset, b, right.offset);
    return joint == "+" ? a + b : a - b;
  }
  if (joint == "*") {
    if (has_differential(a) && has_differential(b)) {
      refuse_nonlinear(right.joint_offset, "multiplied by another");
    }
    return a * b;
  }
  if (joint == "/") {
    if (has_differential(b)) refuse_nonlinear(right.joint_offset, "in a divisor");
    return a / b;
  }
  if (has_differential(a) || has_differential(b)) {
    refuse_nonlinear(right.joint_offset, joint == "^" ? "in a power" : "in a condition");
  }
  if (joint == "^") return power(a, b);
  if (joint == "<") return a < b;
  if (joint == "<=") return a <= b;
  if (joint == ">") return a > b;
  if (joint == ">=") return a >= b;
  if (joint == "==") return equal(a, b);
  if (joint == "!=") return call(Op::NotEqual, a, b);
  return joint == "and" ? both(a, b) : either(a, b);
}

std::string_view forbidden_because(Dependence excess, Dependence allowed) {
  if ((excess & on::differentials) != 0) {
    return "contains a differential, which only an equation may contain. Remove it";
  }
  if ((excess & (on::history | on::arguments)) != 0) {
    return "depends on a path's history, which is allowed only in observables and \"stop\". Use "
           "the state instead";
  }
  if ((excess & on::state) != 0 && (allowed & on::time) != 0) {
    return "depends on the state, which is not known here. Use parameters and t";
  }
  if ((excess & (on::state | on::time)) != 0) {
    return "changes along a path, but this value is fixed before a path starts. Use parameters "
           "here, and \"define\" for what changes";
  }
  return "is random, but this value must be the same for all paths. Use a fixed parameter";
}

}  // namespace

void Lowering::require_arguments(const Syntax& call, std::size_t count, std::string_view usage) {
  if (call.parts.size() == count) return;
  throw ExpressionError{
      call.offset,
      fmt::format("{} takes {}, not {}. Write {}, with a point in any decimal number.",
                  printable(call.text), counted(count, "argument"), call.parts.size(), usage)};
}

void Lowering::count_work(std::size_t offset, std::size_t terms) {
  names_.work_ += terms;
  if (names_.work_ <= limits::expansion) return;
  throw ExpressionError{offset, fmt::format("the definitions, sums and loops expand past the limit "
                                            "of {} terms. Make the model smaller.",
                                            limits::expansion)};
}

// Evaluating walks all that a name stands for, however short the name is.
double Lowering::fix(Expr value, std::size_t offset) {
  if (info(value.op()).arity > 0) count_work(offset, 2 * postorder({&value, 1}).size());
  return names_.fix(value);
}

Expr Lowering::lower(const Syntax& syntax) {
  // A definition is parsed at each call, the arms that it does not take included.
  count_work(syntax.offset, syntax.text_bytes == 0 ? 1 : 4 + syntax.text_bytes / 2);
  if (++names_.depth_ > limits::nesting_with_definitions) {
    throw ExpressionError{syntax.offset,
                          fmt::format("with its definitions written out, the expression is nested "
                                      "more than {} deep. Flatten the definitions.",
                                      limits::nesting_with_definitions)};
  }
  Expr value;
  switch (syntax.kind) {
    case Kind::Number: value = names_.graph().constant(syntax.number); break;
    case Kind::Name: value = lower_name(syntax); break;
    case Kind::Call: value = lower_call(syntax); break;
    case Kind::Chain: value = lower_chain(syntax); break;
    case Kind::Prefix:
      value = syntax.text == "not" ? negation(plain(syntax.parts[0], "in a condition"))
                                   : lower(syntax.parts[0]);
      if (syntax.text == "-") value = -value;
      break;
    case Kind::Range:
      throw ExpressionError{syntax.offset,
                            "a range names several variables, but one value is needed here. Use "
                            "one index, or sum(i, 1, n, ...)."};
  }
  --names_.depth_;
  return value;
}

Expr Lowering::lower(const Syntax& syntax, Dependence allowed) {
  const Dependence outer = std::exchange(allowed_, allowed);
  const Expr value = lower(syntax);
  allowed_ = outer;
  return value;
}

Local Lowering::lower_argument(const Syntax& syntax) {
  const std::size_t uses = index_uses_;
  const Expr value = lower(syntax);
  return {value, value.is_constant() || (index_uses_ > uses && value.depends_only_on(on::point))};
}

std::vector<Expr> Lowering::lower_arguments(const Syntax& call) {
  std::vector<Expr> values;
  for (const Syntax& part : call.parts) values.push_back(plain(part, "inside a function"));
  return values;
}

Expr Lowering::plain(const Syntax& syntax, std::string_view where) {
  const Expr value = lower(syntax);
  if (has_differential(value)) refuse_nonlinear(syntax.offset, where);
  return value;
}

Expr Lowering::checked(Expr value, const Syntax& source, const std::string& name) const {
  if (value.depends_only_on(allowed_)) return value;
  throw ExpressionError{source.offset,
                        fmt::format("{} {}.", quote(name),
                                    forbidden_because(value.dependence() & ~allowed_, allowed_))};
}

bool Lowering::is_site_index(const std::string& name) const {
  const auto local = locals_.find(name);
  if (local == locals_.end() || !local->second.is_index) return false;
  const Expr value = local->second.value;
  return !value.is_constant() || (value.value() >= 0 && value.value() == std::floor(value.value()));
}

// dW_i becomes dW[i], and so do dWi, dWx_i, dW_i_j and dW_ij in their ways.
Syntax Lowering::with_subscripts_as_indices(Syntax name) const {
  const auto take = [&](const std::string& index) {
    name.parts.insert(name.parts.begin(),
                      {.kind = Kind::Name, .offset = name.offset, .text = index});
  };
  for (;;) {
    const std::size_t bar = name.text.rfind('_');
    const bool has_bar = bar != std::string::npos;
    const std::string subscript = name.text.substr(has_bar ? bar + 1 : 2);
    const auto is_index = [&](char letter) { return is_site_index(std::string(1, letter)); };
    if (is_site_index(subscript)) {
      take(subscript);
    } else if (!subscript.empty() && std::ranges::all_of(subscript, is_index)) {
      for (std::size_t i = subscript.size(); i-- > 0;) take(subscript.substr(i, 1));
    } else {
      return name;
    }
    name.text.resize(has_bar ? bar : 2);
  }
}

Expr Lowering::lower_name(const Syntax& syntax) {
  if (const std::string delay = delay_hint(syntax); !delay.empty() && !locals_.contains("t")) {
    throw ExpressionError{syntax.offset, "an index cannot change with the time. " + delay};
  }
  // Any name that begins with dW is a noise, so dW_i would silently be one for the whole loop.
  const std::string name =
      syntax.text.starts_with("dW") ? spell(with_subscripts_as_indices(syntax)) : spell(syntax);
  if (const auto local = locals_.find(name); local != locals_.end()) {
    if (local->second.is_index) ++index_uses_;
    return checked(local->second.value, syntax, name);
  }
  if (const auto value = names_.value(name, syntax.offset)) return checked(*value, syntax, name);
  if (name == "pi" || name == "π") return names_.graph().constant(std::numbers::pi);
  refuse_name(syntax, name);
}

void Lowering::refuse_name(const Syntax& syntax, const std::string& name) {
  if (function_named(name) || composite_named(name) != nullptr) {
    throw ExpressionError{syntax.offset, fmt::format("{0} is a function. Write {0}(...).", name)};
  }
  std::vector<std::string> known = names_.known_values();
  for (const auto& local : locals_) known.push_back(local.first);
  known.emplace_back("pi");
  std::string advice = suggestion(name, known);
  const std::size_t bar = name.rfind('_');
  if (const std::string_view noise = white_noise_hint(name); !noise.empty()) {
    advice = noise;
  } else if (bar != std::string::npos && is_site_index(name.substr(bar + 1))) {
    advice = fmt::format("For an index, write {}[{}].", printable(name.substr(0, bar)),
                         printable(name.substr(bar + 1)));
  }
  const bool may_be_noise = (allowed_ & on::differentials) != 0 && name.size() > 1 &&
                            name[0] == 'd' && name[1] >= 'A' && name[1] <= 'Z';
  const std::string_view remedy =
      may_be_noise ? "The name of a noise begins with dW."
      : syntax.parts.empty()
          ? "Or add it to \"parameters\"."
          : "At the end of a lattice, write if(i > 1, x[i-1], 0), or define the missing name.";
  throw ExpressionError{syntax.offset,
                        fmt::format("unknown name {}. {} {}", quote(name), advice, remedy)};
}

Expr Lowering::lower_chain(const Syntax& syntax) {
  Expr value = lower(syntax.parts[0]);
  for (std::size_t i = 1; i < syntax.parts.size(); ++i) {
    value = join(value, syntax.offset, syntax.parts[i], lower(syntax.parts[i]));
  }
  return value;
}

Expr Lowering::lower_call(const Syntax& syntax) {
  const std::string& name = syntax.text;
  if (const auto value = names_.function(syntax, *this)) {
    return checked(*value, syntax, name + "(...)");
  }
  if (name == "if") return lower_if(syntax);
  if (name == "sum") return lower_sum(syntax);
  if (name == "max_over") return lower_extreme(syntax, Op::Max);
  if (name == "min_over") return lower_extreme(syntax, Op::Min);
  if (const Composite* composite = composite_named(name)) {
    require_arguments(syntax, composite->arity, name + std::string(composite->parameters));
    return composite->make(lower_arguments(syntax));
  }
  if (const auto op = function_named(name)) return lower_function(syntax, *op);
  refuse_call(syntax);
}

void Lowering::refuse_call(const Syntax& syntax) {
  const std::string& name = syntax.text;
  const auto local = locals_.find(name);
  if (const auto value =
          local != locals_.end() ? local->second.value : names_.value(name, syntax.offset)) {
    std::string remedy = value->depends_only_on(on::path) ? "" : delay_hint(syntax);
    if (syntax.parts.size() == 1 && syntax.parts[0].text == "t") {
      remedy = "Leave out the (t): the dependence on time is implied.";
    } else {
      remedy += fmt::format("{}For a product, write {}*(...).", remedy.empty() ? "" : " ",
                            printable(name));
    }
    throw ExpressionError{
        syntax.offset, fmt::format("{} is a value, not a function. {}", printable(name), remedy)};
  }
  if (const std::string_view remedy = name == "pow" ? "Write x^y." : white_noise_hint(name);
      !remedy.empty()) {
    throw ExpressionError{syntax.offset,
                          fmt::format("unknown function {}. {}", quote(name), remedy)};
  }
  if (name == "mean" || name == "E" || name == "var") {
    throw ExpressionError{syntax.offset,
                          fmt::format("unknown function {}. Observe the value itself: its mean and "
                                      "variance over the paths are reported.",
                                      quote(name))};
  }
  std::vector<std::string> known = names_.known_functions();
  known.insert(known.end(), {"sum", "max_over", "min_over"});
  for (const Composite& composite : composites()) known.emplace_back(composite.name);
  for (const std::string_view builtin : function_names()) known.emplace_back(builtin);
  throw ExpressionError{
      syntax.offset, fmt::format("unknown function {}. {}", quote(name), suggestion(name, known))};
}

Expr Lowering::lower_function(const Syntax& syntax, Op op) {
  const auto arity = static_cast<std::size_t>(info(op).arity);
  if ((op == Op::Min || op == Op::Max) && syntax.parts.size() == 1) {
    throw ExpressionError{
        syntax.offset,
        fmt::format(
            R"({0} takes 2 arguments or more, as in {0}(a, b). To follow a value along a path, observe {{"{0}": "..."}}.)",
            syntax.text)};
  }
  const bool takes_more = (op == Op::Min || op == Op::Max) && syntax.parts.size() > arity;
  if (const Syntax* first = takes_more && syntax.parts.size() == 4 ? syntax.parts.data() : nullptr;
      first != nullptr && first->kind == Kind::Name && first->parts.empty() &&
      first->text.size() == 1 && !locals_.contains(first->text) &&
      !names_.value(first->text, first->offset)) {
    throw ExpressionError{
        first->offset,
        fmt::format("unknown name {0}. If it is an index, write {1}_over({2}, 1, n, term).",
                    quote(first->text), syntax.text, first->text)};
  }
  if (!takes_more) require_arguments(syntax, arity, syntax.text + (arity == 1 ? "(x)" : "(a, b)"));
  Expr value = plain(syntax.parts[0], "inside a function");
  if (arity == 1) return call(op, value);
  for (std::size_t i = 1; i < syntax.parts.size(); ++i) {
    value = call(op, value, plain(syntax.parts[i], "inside a function"));
  }
  return value;
}

Expr Lowering::lower_if(const Syntax& syntax) {
  require_arguments(syntax, 3, "if(condition, a, b)");
  const std::size_t uses = index_uses_;
  const Expr condition = plain(syntax.parts[0], "in a condition");
  // A test of an index is settled now, so that the arm not taken may name a site that does not
  // exist.
  if (index_uses_ > uses && condition.depends_only_on(on::point)) {
    return lower(syntax.parts[fix(condition, syntax.offset) != 0 ? 1 : 2]);
  }
  const Expr yes = lower(syntax.parts[1]);
  const Expr no = lower(syntax.parts[2]);
  require_alike(yes, syntax.parts[1].offset, no, syntax.parts[2].offset);
  return choose(condition, yes, no);
}

void Lowering::each_term(const Syntax& call, const std::function<void(const Syntax&)>& body) {
  const std::string usage = call.text + "(i, 1, n, term)";
  require_arguments(call, 4, usage);
  const Syntax& index = call.parts[0];
  if (index.kind != Kind::Name || !index.parts.empty()) {
    throw ExpressionError{
        index.offset,
        fmt::format("{} begins with the name of its index. Write {}.", call.text, usage)};
  }
  over_range(index.text, call.parts[1], call.parts[2], [&] { body(call.parts[3]); });
}

Expr Lowering::lower_sum(const Syntax& syntax) {
  Expr sum = names_.graph().constant(0);
  each_term(syntax, [&](const Syntax& source) {
    const Expr term = lower(source);
    require_alike(sum, source.offset, term, source.offset);
    sum = plus(sum, term);
  });
  return sum;
}

Expr Lowering::lower_extreme(const Syntax& syntax, Op op) {
  std::optional<Expr> extreme;
  each_term(syntax, [&](const Syntax& source) {
    const Expr term = plain(source, "inside a function");
    extreme = extreme ? call(op, *extreme, term) : term;
  });
  if (extreme) return *extreme;
  throw ExpressionError{syntax.parts[1].offset,
                        fmt::format("the range is empty, so {} has no value. Check its ends, or "
                                    "treat that case apart with if(...).",
                                    syntax.text)};
}

double Lowering::fixed_number(const Syntax& syntax) {
  const std::size_t uses = index_uses_;
  const double value = fix(lower(syntax, on::point), syntax.offset);
  index_uses_ = uses;
  return value;
}

std::int64_t Lowering::whole_number(const Syntax& syntax) {
  const double value = fixed_number(syntax);
  if (value != std::floor(value) || std::abs(value) > 1e15) {
    throw ExpressionError{
        syntax.offset,
        fmt::format(
            "an index must be a whole number, but this one is {}. Round it with floor(...).",
            value)};
  }
  return static_cast<std::int64_t>(value);
}

std::pair<std::int64_t, std::int64_t> Lowering::bounds(const Syntax& first, const Syntax& last) {
  const std::int64_t from = whole_number(first);
  const std::int64_t to = whole_number(last);
  if (to - from >= limits::index_range) {
    throw ExpressionError{
        first.offset,
        fmt::format("the range {}..{} is longer than the limit of {}. Make the model smaller.",
                    from, to, limits::index_range)};
  }
  return {from, to};
}

void Lowering::over_range(const std::string& index, const Syntax& first, const Syntax& last,
                          const std::function<void()>& body) {
  const auto [from, to] = bounds(first, last);
  auto outer = locals_.extract(index);
  for (std::int64_t i = from; i <= to; ++i) {
    count_work(first.offset);
    locals_[index] = {names_.graph().constant(static_cast<double>(i)), true};
    body();
  }
  locals_.erase(index);
  locals_.insert(std::move(outer));
}

void Lowering::for_each(std::span<const Loop> loops, const std::function<void()>& body) {
  if (loops.empty()) return body();
  const Loop& loop = loops.front();
  if (loops.size() > 8) {
    throw ExpressionError{loop.range.offset, "there are more than 8 loops here. Use fewer."};
  }
  over_range(loop.index, loop.range.parts[0], loop.range.parts[1],
             [&] { for_each(loops.subspan(1), body); });
}

std::string Lowering::spell(const Syntax& name) {
  std::string text = name.text;
  for (std::size_t i = 0; i < name.parts.size(); ++i) {
    text += fmt::format("{}{}", i == 0 ? "" : "_", whole_number(name.parts[i]));
  }
  text += name.suffix;
  require_short_name(text, name.offset);
  return text;
}

std::vector<std::string> Lowering::spell_all(const Syntax& name) {
  if (name.kind != Kind::Name) {
    throw ExpressionError{name.offset, "a name is needed here, such as x, x[i] or x[1..n]."};
  }
  std::vector<std::string> names{name.text};
  for (const Syntax& part : name.parts) {
    const auto [from, to] =
        part.kind == Kind::Range ? bounds(part.parts[0], part.parts[1]) : bounds(part, part);
    if (from < 0) {
      throw ExpressionError{
          part.offset,
          fmt::format("the index {} is negative. Number the sites from 0 or 1.", from)};
    }
    if (names.size() * static_cast<std::size_t>(std::max<std::int64_t>(to - from + 1, 0)) >
        limits::names) {
      throw ExpressionError{
          part.offset,
          fmt::format("this expands to more names than the limit of {}. Make the model smaller.",
                      limits::names)};
    }
    std::vector<std::string> longer;
    for (const std::string& stem : names) {
      for (std::int64_t i = from; i <= to; ++i) {
        count_work(part.offset, 4);  // it is kept, with its loops' indices
        longer.push_back(fmt::format("{}{}{}", stem, &part == name.parts.data() ? "" : "_", i));
        require_short_name(longer.back(), name.offset);
      }
    }
    names = std::move(longer);
  }
  for (std::string& text : names) {
    text += name.suffix;
    require_short_name(text, name.offset);
  }
  return names;
}

}  // namespace stiction::expr
