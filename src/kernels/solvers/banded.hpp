// Gaussian elimination within a band, without pivoting, so that all lanes do the same work. It is
// for Newton's method on matrices near a positive definite one, where a bad pivot shows as no
// convergence.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

// Row i holds its entries from column max(i - Band, 0) on, `row_length` of them.
template <int Size, int Band>
struct Banded {
  static constexpr int row_length = 2 * Band + 1 < Size ? 2 * Band + 1 : Size;
  static constexpr int entries = Size * row_length;

  // Replaces `right` by the solution, and spoils `matrix`.
  template <class Real>
  static STICTION_INLINE void solve(Real* matrix, Real* right) {
    STICTION_UNROLL_ON_GPU(unrolled)
    for (int k = 0; k < Size; ++k) {
      Real* pivot_row = row(matrix, k);
      pivot_row[k] = splat<Real>(1.0) / pivot_row[k];
      for (int i = k + 1; i <= last_near(k); ++i) {
        Real* own = row(matrix, i);
        const Real factor = own[k] * pivot_row[k];
        for (int j = k + 1; j <= last_near(k); ++j) own[j] = own[j] - factor * pivot_row[j];
        right[i] = right[i] - factor * right[k];
      }
    }
    STICTION_UNROLL_ON_GPU(unrolled)
    for (int k = Size - 1; k >= 0; --k) {
      const Real* own = row(matrix, k);
      for (int j = k + 1; j <= last_near(k); ++j) right[k] = right[k] - own[j] * right[j];
      right[k] = right[k] * own[k];
    }
  }

 private:
  // Unrolling a large solve takes many seconds to compile.
  static constexpr int unrolled = Size * Band * Band <= 64 ? Size : 1;

  static STICTION_INLINE int last_near(int index) {
    return index + Band < Size ? index + Band : Size - 1;
  }

  // To be indexed by column.
  template <class Real>
  static STICTION_INLINE Real* row(Real* matrix, int index) {
    return matrix + (index * row_length - (index > Band ? index - Band : 0));
  }
};

}  // namespace stiction::kernel
