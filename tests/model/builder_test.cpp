// A model is built in stages, with no JSON.
#include "host/model/builder.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

#include "host/model/reactions.hpp"

namespace stiction::test {
namespace {

using model::Builder;

// Three variables that stand still, up to the stage Laws.
void build_to_laws(Builder& builder, const std::vector<model::Constraint>& constraints = {}) {
  builder.begin_equations(model::ModelType::Sde);
  for (const char* name : {"x", "y", "z"}) builder.add_state(name);
  const expr::Vector zeros(3, builder.model().constant(0));
  builder.dynamics().drift = zeros;
  builder.dynamics().constraints = constraints;
  builder.end_equations();
  builder.set_initial(zeros);
}

TEST(Builder, RefusesWhatComesTooEarlyOrTooLate) {
  const model::Grid grid = model::Grid::even(0, 2, 8);
  Builder builder;
  EXPECT_THROW(builder.add_state("x"), std::logic_error);
  EXPECT_THROW(static_cast<void>(builder.model().at_start(builder.model().state(0))),
               std::logic_error);
  build_to_laws(builder);
  EXPECT_THROW(builder.dynamics(), std::logic_error);
  EXPECT_THROW(builder.add_noise("dW"), std::logic_error);
  EXPECT_THROW(builder.set_stepper({}), std::logic_error);
  builder.set_grid(grid);
  EXPECT_THROW(builder.laws(), std::logic_error);
  EXPECT_THROW(builder.observation(), std::logic_error);
  EXPECT_THROW(builder.finish(grid), std::logic_error);
  builder.set_stepper({});
  EXPECT_EQ(builder.finish(grid).parameter_values(), (std::vector<double>{2, 0.25}));
}

TEST(ReactionLayout, HasTheLawsThenTheConstraintsThenTheFallbacks) {
  Builder builder;
  const expr::Expr one = builder.model().constant(1);
  build_to_laws(builder, {{.level = one, .on = {1, 2}}});
  builder.laws() = {model::friction_law({0, 1}, one, 0), model::box_law(2, -one, one)};
  const model::ReactionLayout layout(builder.model());
  EXPECT_EQ(layout.first_of_law(1), 2U);
  EXPECT_EQ(layout.first_of_constraint(0), 3U);
  EXPECT_EQ(layout.of_constraints(), 2U);
  EXPECT_EQ(layout.fallback_count(), 5U);
  EXPECT_EQ(layout.size(), 6U);
}

TEST(ReactionLayout, IsEmptyUntilALawIsObserved) {
  Builder builder;
  build_to_laws(builder);
  builder.laws() = {model::friction_law({0, 1}, builder.model().constant(1), 0)};
  EXPECT_EQ(model::ReactionLayout(builder.model()).size(), 0U);
  builder.observe_reaction(0);
  EXPECT_EQ(model::ReactionLayout(builder.model()).size(), 2U);
}

}  // namespace
}  // namespace stiction::test
