// Random values at which a property of an expression is tried. They are the same in every run.
#pragma once

#include <cstddef>
#include <random>

namespace stiction::model {

class ProbeValues {
 public:
  double uniform() { return (static_cast<double>(bits_() >> 12U) + 0.5) * 0x1p-52; }
  double either_sign() { return 2 * uniform() - 1; }
  std::size_t below(std::size_t count) { return bits_() % count; }

  // Anywhere in the range of a Draw leaf: a uniform number, or a Gaussian.
  double drawn(std::size_t leaf) { return leaf % 2 == 1 ? uniform() : 6 * either_sign(); }

 private:
  std::mt19937_64 bits_;
};

}  // namespace stiction::model
