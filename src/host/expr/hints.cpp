#include "host/expr/hints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/support/text.hpp"

namespace stiction::expr {
namespace {

bool is_bare_time(const Syntax& syntax) {
  return syntax.kind == Syntax::Kind::Name && syntax.text == "t" && syntax.parts.empty();
}

bool mentions_time(const Syntax& syntax) {
  return is_bare_time(syntax) || std::ranges::any_of(syntax.parts, mentions_time);
}

}  // namespace

std::string_view white_noise_hint(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_first_of("_0123456789"));
  const bool is_noise = stem == "xi" || stem == "ξ" || stem == "dxi" || stem == "randn";
  return is_noise ? "If it is white noise, write dW for its product with dt: v' = -v + s*xi is "
                    "\"dv = -v*dt + s*dW\"."
                  : "";
}

std::string delay_hint(const Syntax& use) {
  if (use.parts.size() != 1 || is_bare_time(use.parts[0]) || !mentions_time(use.parts[0]))
    return "";
  return fmt::format(
      "A delay is not supported: an expression sees {0} only at the time t. Approximate a delay "
      "tau "
      "by a chain of lags such as \"dlag = ({0} - lag)/tau*dt\".",
      printable(use.text));
}

}  // namespace stiction::expr
