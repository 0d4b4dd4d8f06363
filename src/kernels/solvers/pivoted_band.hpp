// Gaussian elimination within a band, with scaled partial pivoting, for matrices that are far from
// positive definite. Each lane exchanges its own rows.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

// A row has room for `Band` more entries on its right, which exchanges fill in. They start as 0.
template <int Size, int Band>
struct PivotedBand {
  static constexpr bool is_dense = Size <= 3 * Band + 1;
  static constexpr int row_length = is_dense ? Size : 3 * Band + 1;
  static constexpr int entries = Size * row_length;

  // Unrolling a large solve takes many seconds to compile.
  static constexpr bool is_small = Size <= 4;

  // To be indexed by column.
  template <class Real>
  static STICTION_INLINE Real* row(Real* matrix, int index) {
    return matrix + (index * row_length - (is_dense || index < Band ? 0 : index - Band));
  }

  // Scales each equation so that its largest entry is 1, and gives the factors.
  template <class Real>
  static STICTION_INLINE void equilibrate(Real* matrix, Real* right, Real* factors) {
    STICTION_UNROLL_ON_GPU(is_small ? Size : 1)
    for (int i = 0; i < Size; ++i) {
      Real* own = matrix + i * row_length;
      Real largest = zero<Real>();
      for (int j = 0; j < row_length; ++j) {
        largest = select(abs(own[j]) > largest, abs(own[j]), largest);
      }
      factors[i] = splat<Real>(1.0) / select(largest > zero<Real>(), largest, splat<Real>(1.0));
      for (int j = 0; j < row_length; ++j) own[j] = own[j] * factors[i];
      right[i] = right[i] * factors[i];
    }
  }

  // Replaces `right` by the solution, and spoils `matrix`, which must have been equilibrated.
  template <class Real>
  static STICTION_INLINE void solve(Real* matrix, Real* right) {
    STICTION_UNROLL_ON_GPU(is_small ? Size : 1)
    for (int k = 0; k < Size; ++k) {
      choose_pivot(k, matrix, right);
      Real* pivot_row = row(matrix, k);
      pivot_row[k] = splat<Real>(1.0) / pivot_row[k];
      const int last_row = last(k, Band);
      STICTION_UNROLL_ON_GPU(is_small ? Size : 1)
      for (int i = k + 1; i <= last_row; ++i) {
        Real* own = row(matrix, i);
        const Real factor = own[k] * pivot_row[k];
        for (int j = k + 1; j <= last(k, 2 * Band); ++j) own[j] = own[j] - factor * pivot_row[j];
        right[i] = right[i] - factor * right[k];
      }
    }
    STICTION_UNROLL_ON_GPU(is_small ? Size : 1)
    for (int k = Size - 1; k >= 0; --k) {
      const Real* own = row(matrix, k);
      for (int j = k + 1; j <= last(k, 2 * Band); ++j) right[k] = right[k] - own[j] * right[j];
      right[k] = right[k] * own[k];
    }
  }

 private:
  static STICTION_INLINE int last(int index, int reach) {
    return index + reach < Size ? index + reach : Size - 1;
  }

  // Only a clearly better row takes the pivot's place. An equation in one unknown then stays where
  // it is, and is solved exactly.
  template <class Real>
  static STICTION_INLINE void choose_pivot(int k, Real* matrix, Real* right) {
    Real* pivot_row = row(matrix, k);
    const int last_row = last(k, Band);
    STICTION_UNROLL_ON_GPU(is_small ? Size : 1)
    for (int i = k + 1; i <= last_row; ++i) {
      Real* own = row(matrix, i);
      const Mask<Real> is_better = abs(own[k]) > splat<Real>(2.0) * abs(pivot_row[k]);
      if (!any(is_better)) continue;
      for (int j = k; j <= last(k, 2 * Band); ++j) exchange(is_better, pivot_row[j], own[j]);
      exchange(is_better, right[k], right[i]);
    }
  }

  template <class Real>
  static STICTION_INLINE void exchange(Mask<Real> where, Real& a, Real& b) {
    const Real first = a;
    a = select(where, b, a);
    b = select(where, first, b);
  }
};

}  // namespace stiction::kernel
