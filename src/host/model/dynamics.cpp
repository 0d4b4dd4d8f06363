#include "host/model/dynamics.hpp"

#include <array>

namespace stiction::model {

std::string_view name_of(ModelType type) {
  constexpr std::array names{"sde", "mechanical", "rigid-bodies", "prandtl", "chain", "oscillator"};
  return names.at(static_cast<std::size_t>(type));
}

}  // namespace stiction::model
