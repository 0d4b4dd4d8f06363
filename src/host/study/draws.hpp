// The functions such as normal and uniform, which draw a value once for each path or each firing.
#pragma once

#include <optional>
#include <string>

#include "host/model/distributions.hpp"
#include "host/study/scope.hpp"

namespace stiction::study {

// While it lives, the scope knows those functions.
class RandomDraws {
 public:
  explicit RandomDraws(Scope& scope);
  RandomDraws(const RandomDraws&) = delete;
  RandomDraws& operator=(const RandomDraws&) = delete;

  // Only such an expression may call them. They draw from streams that are named after `owner`.
  expr::Expr expression(const std::string& owner, const Field& field, Dependence allowed,
                        const Locals& locals);

  // One of the event's values, whose draws are made anew at each firing.
  expr::Expr for_event(model::Event& event, const Field& field, const Locals& locals);

 private:
  struct Drawing {
    std::string owner;
    Place place;
    std::size_t nesting;  // the definitions that it uses lie deeper, and may not draw
    int count = 0;
    model::Event* event = nullptr;
  };

  expr::Expr draw(const model::Distribution& distribution, const expr::Syntax& call,
                  expr::Lowering& lowering);

  Scope& scope_;
  std::optional<Drawing> drawing_;
};

}  // namespace stiction::study
