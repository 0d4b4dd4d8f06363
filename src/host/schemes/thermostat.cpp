#include "host/schemes/thermostat.hpp"

#include <algorithm>
#include <numeric>

#include "host/schemes/modes.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

using expr::Op;

// One mode, whose velocity decays at `rate`.
Expr relaxed(const Model& model, Expr rate, Expr velocity, Expr impulse) {
  if (rate.is(0)) return expr::plus(velocity, impulse);
  const Expr z = rate * model.step_size();
  const Expr decay = call(Op::Exp, -z);
  // (1 - exp(-2z)) / 2z is exp(-z) sinh(z) / z, whose series has no cancellation.
  const Expr square = z * z;
  const Expr series =
      1.0 +
      square * (1 / 6.0 + square * (1 / 120.0 + square * (1 / 5040.0 + 1 / 362880.0 * square)));
  const Expr variance =
      choose(square < model.constant(0.01), decay * series, (1.0 - decay * decay) / (2.0 * z));
  return expr::plus(decay * velocity, expr::times(call(Op::Sqrt, variance), impulse));
}

// The sets of coordinates that the mass or the damping ties together.
std::vector<std::vector<std::size_t>> coupled_groups(const Mechanics& mechanics) {
  std::vector<std::size_t> leader(mechanics.size());
  std::iota(leader.begin(), leader.end(), 0);
  for (const Matrix* matrix : {&mechanics.mass, &mechanics.damping}) {
    for (std::size_t i = 0; i < leader.size(); ++i) {
      for (const auto& entry : matrix->row(i)) {
        const std::size_t from = leader[entry.first];
        const std::size_t to = leader[i];
        if (from != to) std::replace(leader.begin(), leader.end(), from, to);
      }
    }
  }
  std::vector<std::vector<std::size_t>> groups(leader.size());
  for (std::size_t i = 0; i < leader.size(); ++i) groups[leader[i]].push_back(i);
  return groups;
}

Expr asymmetry(const Matrix& matrix) {
  Expr largest = matrix.zero();
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    for (const auto& [j, value] : matrix.row(i)) {
      largest = j == i ? largest : call(Op::Max, largest, call(Op::Abs, value - matrix.at(j, i)));
    }
  }
  return largest;
}

Modes modes_of(const Request& request, const Mechanics& mechanics,
               const std::vector<std::size_t>& group) {
  std::vector<double> mass;
  std::vector<double> damping;
  for (const std::size_t i : group) {
    for (const std::size_t j : group) {
      const Expr c = mechanics.damping.at(i, j);
      const Expr m = mechanics.mass.at(i, j);
      if (!c.depends_only_on(on::point) || !m.depends_only_on(on::point)) {
        throw InputError(
            request.place,
            "where the mass or the damping is not diagonal, this scheme needs both to be constant, "
            "and not random. Use \"variational-euler\".");
      }
      damping.push_back(request.builder.fix(c));
      mass.push_back(request.builder.fix(m));
    }
  }
  return find_modes(mass, damping, group.size());
}

}  // namespace

Vector thermostat(const Request& request) {
  Builder& builder = request.builder;
  const Model& model = builder.model();
  const Mechanics& mechanics = *model.dynamics.mechanics;
  builder.require(mechanics.damping.is_symmetric(builder.rounding()), request.place,
                  "this scheme needs a symmetric damping matrix. Put the antisymmetric part in "
                  "\"forces\", or use \"variational-euler\".",
                  asymmetry(mechanics.damping));
  const Vector impulses = mechanics.noise_impulses();
  const Vector kicks = mechanics.mass_factor.solve(impulses);
  Vector velocities(mechanics.size(), model.constant(0));
  for (const std::vector<std::size_t>& group : coupled_groups(mechanics)) {
    const bool is_undamped = std::all_of(group.begin(), group.end(), [&](std::size_t i) {
      return mechanics.damping.row(i).empty();
    });
    if (group.size() == 1 || is_undamped) {
      for (const std::size_t i : group) {
        velocities[i] =
            relaxed(model, expr::over(mechanics.damping.at(i, i), mechanics.mass.at(i, i)),
                    mechanics.velocities[i], kicks[i]);
      }
      continue;
    }
    Vector own_momenta;
    Vector own_impulses;
    for (const std::size_t i : group) {
      own_momenta.push_back(mechanics.momenta[i]);
      own_impulses.push_back(impulses[i]);
    }
    for (const Mode& mode : modes_of(request, mechanics, group)) {
      Vector shape;
      for (const double value : mode.shape) shape.push_back(builder.run_time_value(value));
      const Expr amplitude = relaxed(model, builder.run_time_value(mode.rate),
                                     expr::dot(shape, own_momenta), expr::dot(shape, own_impulses));
      for (std::size_t k = 0; k < group.size(); ++k) {
        velocities[group[k]] = expr::plus(velocities[group[k]], shape[k] * amplitude);
      }
    }
  }
  return velocities;
}

}  // namespace stiction::schemes
