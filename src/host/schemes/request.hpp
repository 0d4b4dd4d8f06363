// What a scheme is given when it is prepared for a model.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "host/model/builder.hpp"
#include "host/schemes/tableau.hpp"

namespace stiction::schemes {

// What a study may give beside a scheme's name.
struct Options {
  enum class Map { Cayley, Exponential };  // from an angular velocity to a rotation

  std::optional<expr::Matrix> metric = {};  // of a projection, in place of the model's
  Map map = Map::Cayley;
  std::optional<Tableau> tableau = {};
};

struct Request {
  model::Builder& builder;
  Place place;  // to blame for a model that the scheme cannot handle
  Options options = {};

  [[nodiscard]] const model::Model& model() const { return builder.model(); }
};

// Adds what the scheme's template reads. Throws InputError.
using Prepare = void(const Request& request, model::Stepper& stepper);

// Throws InputError at `place` for a model of the scheme's family that it cannot handle.
using RequireFit = void(const model::Model& model, const std::string& scheme, const Place& place);

// `file` is the name of its header in kernels/schemes.
inline model::KernelPart scheme_kernel(const std::string& file, std::string type) {
  return {{std::move(type), {}}, "kernels/schemes/" + file + ".hpp"};
}

}  // namespace stiction::schemes
