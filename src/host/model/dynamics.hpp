// The process itself, with no grid and no scheme:
//
//     dX + laws(X) dt ∋ drift dt + the sum over j of noise[j] dW_j,   on the constraints' surface.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/model/event.hpp"
#include "host/model/law.hpp"
#include "host/model/mechanics.hpp"

namespace stiction::model {

enum class ModelType { Sde, Mechanical, RigidBodies, Prandtl, Chain, Oscillator };
enum class Calculus { Ito, Stratonovich };

// As a study's "type" gives it.
std::string_view name_of(ModelType type);

// Kept at level = 0.
struct Constraint {
  Expr level;
  std::vector<std::size_t> sphere = {};  // its variables, if it is one
  Expr radius = {};
  std::vector<std::size_t> on = {};  // the states that it adds to
  std::string name = {};
  std::string description = {};
  Place place = {};
};

// Filtered white noise: a linear process with a stream of its own, advanced exactly on the finest
// grid. Filtered leaf i is the output of filter i.
struct Filter {
  std::string stream;
  Vector initial;
  Vector next;     // each state after a step, from Arguments::filter_state and filter_variate
  Vector weights;  // of the states in the output
};

struct Dynamics {
  ModelType type = ModelType::Sde;
  std::vector<Filter> filters;

  Calculus calculus = Calculus::Ito;
  Vector drift;
  std::vector<SparseVector> noise;             // a column for each noise
  std::shared_ptr<const Mechanics> mechanics;  // of a mechanical model, or of rigid bodies

  std::vector<Constraint> constraints;
  std::optional<Matrix> metric;  // none is the identity
  std::vector<Law> laws;         // in the order in which the kernel applies them
  Vector initial;

  std::vector<Contact> contacts;
  std::vector<Friction> frictions;  // those that are not among the laws
  std::optional<ContactMemory> contact_memory;

  std::vector<Event> events;

  [[nodiscard]] std::span<const Spring> springs() const {
    return mechanics ? mechanics->springs : std::span<const Spring>();
  }

  [[nodiscard]] bool needs_moreau() const { return !contacts.empty() || !frictions.empty(); }
  [[nodiscard]] bool is_set_valued() const {
    return !laws.empty() || needs_moreau() || !springs().empty();
  }

  // The gaps, slips and coefficients of the contacts and frictions.
  [[nodiscard]] Vector contact_terms() const {
    Vector terms;
    for (const Contact& contact : contacts)
      terms.insert(terms.end(), {contact.gap, contact.restitution});
    for (const Friction& friction : frictions) {
      terms.insert(terms.end(), friction.slip.begin(), friction.slip.end());
      terms.insert(terms.end(), {friction.sliding, friction.holding});
    }
    return terms;
  }
};

}  // namespace stiction::model
