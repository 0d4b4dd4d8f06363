// A column of samples that is made from others, path by path: the difference between runs that
// share their noise, or a term in the error of a derived figure.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

struct Contrast {
  static constexpr int most_terms = 4;

  // What is taken of each column. A missing value counts as 0. Least has no weights.
  // Cross takes the columns in pairs, whose product has the first one's weight. Product multiplies
  // its first `factors` columns, each less its weight, and is 0 if any column is missing.
  enum class Of { Value, Square, Presence, Least, Cross, Product };

  Of of = Of::Value;
  int to = 0;
  int terms = 0;
  int factors = 0;
  int columns[most_terms] = {};
  double weights[most_terms] = {};

  // `lane` is the path's cell of column 0.
  STICTION_INLINE void work_out(double* lane, u64 stride) const {
    double total = of == Of::Least ? STICTION_INFINITY : of == Of::Product ? 1 : 0;
    for (int i = 0; i < terms; ++i) {
      const double value = lane[static_cast<u64>(columns[i]) * stride];
      if (of == Of::Least) {
        total = value < total ? value : total;
      } else if (of == Of::Product) {
        total = abs(value) == STICTION_INFINITY ? 0
                : i < factors                   ? total * (value - weights[i])
                                                : total;
      } else if (of == Of::Cross) {
        total += weights[i] * (value * lane[static_cast<u64>(columns[i + 1]) * stride]);
        ++i;
      } else if (abs(value) != STICTION_INFINITY) {
        total += weights[i] * (of == Of::Value ? value : of == Of::Square ? value * value : 1);
      }
    }
    lane[static_cast<u64>(to) * stride] = total;
  }
};

}  // namespace stiction::kernel
