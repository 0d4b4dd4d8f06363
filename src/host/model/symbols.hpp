// What the leaves of a model's expressions stand for. Each list is in the order of its leaves.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace stiction::model {

struct Parameter {
  std::string name;  // none for a value that the host has worked out
  double value = 0;
  bool is_swept = false;
};

struct Symbols {
  std::vector<Parameter> parameters;
  std::vector<std::string> draws;  // the streams' names; leaf 2 d is Gaussian and 2 d + 1 uniform
  std::size_t hidden_draws = 0;    // the last ones, which are no values of the model
  std::vector<std::string> states;
  std::size_t hidden_states = 0;  // the last ones, which the user does not see unless they ask
  std::vector<std::string> noises;
  std::vector<std::string> records;
  std::map<std::uint32_t, std::string> labels;  // for printing other nodes by name
};

}  // namespace stiction::model
