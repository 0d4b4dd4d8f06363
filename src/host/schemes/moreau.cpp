#include "host/schemes/moreau.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "host/expr/derivative.hpp"
#include "host/expr/smoothness.hpp"
#include "host/model/constraint_frame.hpp"
#include "host/schemes/mechanical.hpp"
#include "host/schemes/stability.hpp"
#include "host/support/limits.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

using expr::Op;

void take_over_friction(const Request& request) {
  const Model& model = request.model();
  if (model.dynamics.contact_memory) return;
  if (request.builder.stage() != Builder::Stage::Scheme) {
    throw InputError(request.place, "moreau can be the reference only of itself. Choose another.");
  }
  if (!model.dynamics.constraints.empty()) {
    throw InputError(model.dynamics.constraints[0].place,
                     "constraints cannot be combined with contacts, or with friction that couples "
                     "velocities. Choose coordinates that meet the constraint.");
  }
  request.builder.couple_friction_laws();
  for (const Law& law : model.dynamics.laws) {
    if (!model.dynamics.mechanics->are_velocities(law.on)) continue;
    throw InputError(law.place,
                     "under the scheme moreau, the only law on velocities is friction. Write this "
                     "one as a force.");
  }
  std::size_t rows = model.dynamics.contacts.size();
  for (const Friction& friction : model.dynamics.frictions) {
    rows += friction.slip.size();
    if (friction.slip.size() <= 2) continue;
    throw InputError(friction.place,
                     "under the scheme moreau, a slip has one or two components. Give fewer.");
  }
  if (rows > limits::contact_rows) {
    throw InputError(request.place,
                     fmt::format("there are {} gaps and components of slips, and the limit is {}. "
                                 "Give fewer contacts and friction laws.",
                                 rows, limits::contact_rows));
  }
  request.builder.add_contact_memory();
}

// Its routines are called at the step's start.
Vector at_midstep(const Model& model, const Vector& values) {
  return expr::substitute(values, [&](Expr node) -> std::optional<Expr> {
    if (!node.depends_on(on::time)) return node;
    return node.op() == Op::Time ? std::optional(node + 0.5 * model.step_size()) : std::nullopt;
  });
}

// Solves (M + h C / 2) v = p, for the trapezoid rule. C may be gyroscopic, so this is an LU
// factorisation. It needs no pivoting, as the symmetric part is definite.
class DampedMass {
 public:
  explicit DampedMass(const Model& model) {
    const Mechanics& mechanics = *model.dynamics.mechanics;
    Matrix sum = mechanics.mass;
    for (std::size_t i = 0; i < mechanics.size(); ++i) {
      for (const auto& [j, value] : mechanics.damping.row(i))
        sum.add(i, j, 0.5 * model.step_size() * value);
      std::map<std::size_t, Expr> row = sum.row(i);
      for (auto entry = row.begin(); entry->first < i; ++entry) {
        const auto& above = rows_[entry->first];
        entry->second = expr::over(entry->second, above.at(entry->first));
        for (auto other = above.upper_bound(entry->first); other != above.end(); ++other) {
          Expr& own = row.try_emplace(other->first, model.constant(0)).first->second;
          own = expr::minus(own, expr::times(entry->second, other->second));
        }
      }
      rows_.push_back(std::move(row));
    }
  }

  Vector operator()(Vector values) const {
    const auto eliminate = [&](std::size_t i, bool is_below) {
      for (const auto& [j, entry] : rows_[i]) {
        if (j != i && (j < i) == is_below)
          values[i] = expr::minus(values[i], expr::times(entry, values[j]));
      }
    };
    for (std::size_t i = 0; i < values.size(); ++i) eliminate(i, true);
    for (std::size_t i = values.size(); i-- > 0;) {
      eliminate(i, false);
      values[i] = expr::times(1.0 / rows_[i].at(i), values[i]);
    }
    return values;
  }

 private:
  std::vector<std::map<std::size_t, Expr>> rows_;  // L below the diagonal, and U
};

// At the centre of a round wall, a root's slope is 0/0.
Vector normal_of(const Mechanics& mechanics, Expr gap) {
  Vector normal = mechanics.gradient_of(gap);
  if (!expr::has_part({gap}, on::state, [](Expr part) { return part.op() == Op::Sqrt; }))
    return normal;
  for (Expr& slope : normal) slope = choose(is_finite(slope), slope, gap.graph().constant(0));
  return normal;
}

// Rows along which impulses act, and how the velocities answer each.
struct ContactRows {
  ContactRows(std::vector<Vector> own, const Metric& inertia) : directions(std::move(own)) {
    for (const Vector& direction : directions) answers.push_back(sparse(inertia(direction)));
  }

  [[nodiscard]] Vector coupling() const {
    Vector entries;
    for (const Vector& direction : directions) {
      for (const SparseVector& answer : answers) {
        Expr sum = direction[0].graph().constant(0);
        for (const auto& [i, value] : answer)
          sum = expr::plus(sum, expr::times(direction[i], value));
        entries.push_back(sum);
      }
    }
    return entries;
  }

  // To the impulses in the arguments.
  [[nodiscard]] Vector answer(const Model& model) const {
    const ArgumentBlock impulses = model.arguments().first(answers.size());
    return combination(answers, model.dynamics.mechanics->size(), model.constant(0),
                       [&](std::size_t row) { return impulses[row]; });
  }

  std::vector<Vector> directions;
  std::vector<SparseVector> answers;
};

void add_projection_onto_gaps(const Model& model, std::vector<Vector> normals, Stepper& stepper) {
  const ContactRows rows(std::move(normals), metric_of(model));
  Vector terms;
  for (const Contact& contact : model.dynamics.contacts) terms.push_back(contact.gap);
  std::ranges::copy(rows.coupling(), std::back_inserter(terms));
  stepper.routines.push_back({"gaps_and_coupling", terms});
  stepper.routines.push_back({"shift", rows.answer(model)});
}

void add_rows(const Request& request, const Metric& inertia, Stepper& stepper) {
  const Model& model = request.model();
  const Mechanics& mechanics = *model.dynamics.mechanics;
  std::vector<Vector> directions;
  Vector rates;
  std::array<Vector, 5> terms;
  auto& [gaps, restitutions, speeds, sliding, holding] = terms;
  for (const Contact& contact : model.dynamics.contacts) {
    const Vector& normal = directions.emplace_back(normal_of(mechanics, contact.gap));
    const Expr moving = expr::derivative(contact.gap, model.graph->leaf(Op::Time));
    rates.push_back(expr::plus(expr::dot(normal, mechanics.velocities), moving));
    gaps.push_back(contact.gap);
    restitutions.push_back(contact.restitution);
    speeds.push_back(call(Op::Abs, moving));
    for (const auto& [i, value] : sparse(normal))
      speeds.back() = expr::plus(speeds.back(), call(Op::Abs, value * mechanics.velocities[i]));
  }
  if (!directions.empty()) add_projection_onto_gaps(model, directions, stepper);
  for (const Friction& friction : model.dynamics.frictions) {
    for (const Expr slip : friction.slip) {
      directions.push_back(expr::gradient(slip, mechanics.velocities));
      rates.push_back(slip);
    }
    sliding.push_back(holding_threshold(friction.sliding, request.builder.epsilon()));
    holding.push_back(holding_threshold(friction.holding, request.builder.epsilon()));
  }

  Vector all;
  for (const Vector& part : terms) all.insert(all.end(), part.begin(), part.end());
  Vector changes;
  for (const Vector& direction : directions)
    changes.push_back(expr::dot(direction, model.arguments().first(mechanics.size()).all()));
  const ContactRows rows(directions, inertia);
  stepper.routines.insert(stepper.routines.end(),
                          {{"contact_terms", all},
                           {"row_rates", rates},
                           {"row_changes", at_midstep(model, changes)},
                           {"row_coupling", at_midstep(model, rows.coupling())},
                           {"push", at_midstep(model, rows.answer(model))}});
}

void add_contact_shape(const Dynamics& dynamics, Stepper& stepper) {
  KernelIndices gap_of;
  std::size_t discs = 0;
  for (const Friction& friction : dynamics.frictions) {
    gap_of.values.push_back(friction.contact.value_or(dynamics.contacts.size()));
    discs += friction.slip.size() - 1;
  }
  stepper.define("gaps", dynamics.contacts.size());
  stepper.define("lines", dynamics.frictions.size() - discs);
  stepper.define("discs", discs);
  stepper.define("GapOf", gap_of);
  const ContactMemory memory = dynamics.contact_memory.value_or(ContactMemory());
  stepper.define("first_force", memory.first_force);
  stepper.define("first_streak", memory.first_streak);
  stepper.define("first_impacts", memory.first_impacts);
  stepper.define("first_stuck", memory.first_stuck);
  stepper.define("unconverged", memory.unconverged);
}

}  // namespace

void prepare_moreau(const Request& request, Stepper& stepper) {
  take_over_friction(request);
  const Model& model = request.model();
  const Mechanics& mechanics = *model.dynamics.mechanics;
  add_motion(model, request.place, stepper);
  add_contact_shape(model.dynamics, stepper);

  const Metric inertia = DampedMass(model);
  const Vector forces = mechanics.damped_forces();
  Vector impulses = mechanics.noise_impulses();
  for (std::size_t i = 0; i < impulses.size(); ++i)
    impulses[i] = expr::plus(expr::times(forces[i], model.step_size()), impulses[i]);
  stepper.routines.push_back(
      {"kick", at_midstep(model, inertia(impulses)), Routine::Takes::Increments});
  if (model.dynamics.needs_moreau()) add_rows(request, inertia, stepper);
  stepper.is_unstable = unstable_under_splitting(model);
}

}  // namespace stiction::schemes
