// The table of model types.
#pragma once

#include <string>
#include <vector>

#include "host/study/scope.hpp"

namespace stiction::study {

struct TypeReader {
  model::ModelType type;
  std::vector<std::string> keys;  // beside those that all types have

  // Declares the variables and the noises, and fills in the equations.
  void (*read)(Scope& scope, const Field& model);

  // The rest is optional. What is left to do once the initial values and the laws are known:
  void (*finish)(Scope& scope, const Field& model, bool project_initial) = nullptr;

  // The values of the variables that "initial" leaves out, where those are not all 0.
  expr::Vector (*default_start)(const model::Model& model) = nullptr;
};

const TypeReader& type_of(const Field& model);

}  // namespace stiction::study
