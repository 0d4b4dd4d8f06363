#include "host/study/types/structure.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "host/schemes/modes.hpp"
#include "host/study/matrices.hpp"

namespace stiction::study {

using namespace model;

namespace {

Expr sole_frequency(Scope& scope, const Field& modes, Expr stiffness, Expr mass) {
  scope.builder().require(stiffness > 0.0, modes.place(),
                          "the initial stiffness is {value}, so there is no mode. Give a "
                          "\"stiffness\" or a spring, or give \"periods\".",
                          stiffness, Requirement::When::AtStart);
  return call(expr::Op::Sqrt, stiffness / mass);
}

Vector frequencies_of_modes(Scope& scope, const Field& modes, const Matrix& mass,
                            const Matrix& stiffness) {
  Builder& builder = scope.builder();
  const auto n = static_cast<std::int64_t>(mass.size());
  std::vector<std::size_t> numbers;
  for (const Field& item : modes.one_or_more())
    numbers.push_back(static_cast<std::size_t>(item.as_count(scope.number(item), 1, n)) - 1);
  if (n == 1)
    return Vector(numbers.size(), sole_frequency(scope, modes, stiffness.at(0, 0), mass.at(0, 0)));
  if (((mass.dependence() | stiffness.dependence()) & on::chance) != 0) {
    modes.fail(
        R"(the mass or the stiffness is random, so the modes differ from path to path. Give )"
        R"("periods", which may be random too. "stiction check" prints those of the median model.)");
  }
  for (const Matrix* matrix : {&mass, &stiffness}) {
    for (const Expr entry : matrix->entries()) builder.fix(entry);
  }
  const std::vector<double> squares =
      schemes::squared_frequencies(builder.model(), mass, stiffness);
  Vector frequencies;
  for (const std::size_t number : numbers) {
    if (!(squares[number] > 0)) {
      modes.fail(fmt::format(
          R"(mode {} has no positive stiffness, or the mass is not positive. The stiffness is that )"
          R"(of "stiffness", "springs" and "potential" at rest. Choose another mode, or give "periods".)",
          number + 1));
    }
    frequencies.push_back(builder.run_time_value(std::sqrt(squares[number])));
  }
  return frequencies;
}

Vector frequencies_of_periods(Scope& scope, const Field& periods) {
  Vector frequencies;
  for (const Expr period : scope.expressions(periods, on::path)) {
    scope.builder().require(both(period > 0.0, is_finite(period)), periods.place(),
                            "a period of {value} is not possible. Give a positive one.", period,
                            Requirement::When::AtStart);
    frequencies.push_back(2 * std::numbers::pi / period);
  }
  return frequencies;
}

}  // namespace

void read_stiffness(Scope& scope, const std::optional<Field>& field, Mechanics& mechanics) {
  mechanics.stiffness = field ? read_matrix(scope, *field, mechanics.names, on::path)
                              : Matrix(mechanics.size(), scope.model().constant(0));
  if (!field) return;
  Builder& builder = scope.builder();
  const Expr is_symmetric = mechanics.stiffness.is_symmetric(builder.rounding());
  Expr is_sound = is_symmetric;
  for (const Expr entry : mechanics.stiffness.entries())
    is_sound = both(is_sound, is_finite(entry));
  builder.require(is_sound, field->place(),
                  "the stiffness must be finite and symmetric. Give both triangles in full, and "
                  "put an asymmetric part in \"forces\". Its first entry is {value}.",
                  mechanics.stiffness.at(0, 0), Requirement::When::AtStart);
}

void add_rayleigh_damping(Scope& scope, const std::optional<Field>& field, Mechanics& mechanics) {
  const Model& model = scope.model();
  mechanics.own_damping = mechanics.damping;
  mechanics.rayleigh_of_mass = mechanics.rayleigh_of_stiffness = model.constant(0);
  if (!field) return;
  field->allow_only({"ratio", "modes", "periods"});
  const Expr ratio = scope.expression(field->at("ratio"), on::path);
  scope.builder().require(both(ratio >= 0.0, ratio < model.constant(1)), field->at("ratio").place(),
                          "a damping ratio of {value} is not possible. Give one from 0 to below 1, "
                          "such as 0.05 for 5%.",
                          ratio, Requirement::When::AtStart);
  const auto modes = field->find("modes");
  if (modes.has_value() == field->find("periods").has_value())
    field->fail(R"(the ratio holds at two frequencies. Give either "modes" or "periods".)");
  const Field given = modes ? *modes : field->at("periods");
  const Matrix stiffness = mechanics.initial_stiffness();
  if (stiffness.entries().empty()) {
    field->fail(
        R"(the model has no initial stiffness. Move its linear "forces" to "stiffness", or )"
        R"(give a "damping".)");
  }
  scope.builder().warn_at_start(
      "initial-stiffness", mechanics.has_no_one_stiffness(), field->place(),
      R"(the stiffness has a kink at rest, or varies with the time, an input or an internal )"
      R"(variable. The ratio of {value} holds for the stiffness where those are 0, which may miss )"
      R"(a part. "stiction check" prints its periods. Write the linear part in "stiffness" and the )"
      R"(rest in "forces", or give a "damping".)",
      ratio);
  const Vector frequencies = modes ? frequencies_of_modes(scope, given, mechanics.mass, stiffness)
                                   : frequencies_of_periods(scope, given);
  if (frequencies.size() != 2)
    given.fail("the ratio holds at two frequencies, which may be the same. Give two.");
  mechanics.rayleigh_of_stiffness = 2.0 * ratio / (frequencies[0] + frequencies[1]);
  mechanics.rayleigh_of_mass = mechanics.rayleigh_of_stiffness * frequencies[0] * frequencies[1];
  if (!mechanics.rayleigh_of_mass.is_constant()) {
    scope.builder().add_label(mechanics.rayleigh_of_mass, "rayleigh.a0");
    scope.builder().add_label(mechanics.rayleigh_of_stiffness, "rayleigh.a1");
  }
  mechanics.damping.add(mechanics.rayleigh_of_mass, mechanics.mass);
  mechanics.damping.add(mechanics.rayleigh_of_stiffness, stiffness);
}

}  // namespace stiction::study
