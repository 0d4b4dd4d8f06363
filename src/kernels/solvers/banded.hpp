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

  // Replaces `right` by the solution, and `matrix` by its factors.
  template <class Real>
  static STICTION_INLINE void solve(Real* matrix, Real* right) {
    factorise(matrix);
    substitute(matrix, right);
  }

  // L and U, with the pivots' reciprocals on the diagonal.
  template <class Real>
  static STICTION_INLINE void factorise(Real* matrix) {
    each_row([&](int k) STICTION_LAMBDA {
      Real* pivot_row = row(matrix, k);
      pivot_row[k] = splat<Real>(1.0) / pivot_row[k];
      for (int i = k + 1; i <= last_near(k); ++i) {
        Real* own = row(matrix, i);
        const Real factor = own[k] = own[k] * pivot_row[k];
        for (int j = k + 1; j <= last_near(k); ++j) own[j] = own[j] - factor * pivot_row[j];
      }
    });
  }

  template <class Real>
  static STICTION_INLINE void substitute(const Real* factors, Real* right) {
    each_row([&](int i) STICTION_LAMBDA {
      const Real* own = row(factors, i);
      Real sum = right[i];
      for (int k = first_near(i); k < i; ++k) sum = sum - own[k] * right[k];
      right[i] = sum;
    });
    each_row([&](int from_end) STICTION_LAMBDA {
      const int k = Size - 1 - from_end;
      const Real* own = row(factors, k);
      Real sum = right[k];
      for (int j = k + 1; j <= last_near(k); ++j) sum = sum - own[j] * right[j];
      right[k] = sum * own[k];
    });
  }

  template <class Real>
  static STICTION_INLINE void multiply(const Real* matrix, const Real* vector, Real* product) {
    each_row([&](int i) STICTION_LAMBDA {
      product[i] = zero<Real>();
      for (int j = first_near(i); j <= last_near(i); ++j)
        product[i] = fma(row(matrix, i)[j], vector[j], product[i]);
    });
  }

  template <class Body>
  static STICTION_INLINE void each_row(const Body& body) {
    if constexpr (is_unrolled) {
      STICTION_UNROLLED
      for (int i = 0; i < Size; ++i) body(i);
    } else {
      STICTION_ROLLED
      for (int i = 0; i < Size; ++i) body(i);
    }
  }

  // The columns of a row.
  static STICTION_INLINE int first_near(int index) { return index > Band ? index - Band : 0; }
  static STICTION_INLINE int last_near(int index) {
    return index + Band < Size ? index + Band : Size - 1;
  }

  // To be indexed by column.
  template <class Value>
  static STICTION_INLINE Value* row(Value* matrix, int index) {
    return matrix + (index * row_length - first_near(index));
  }

 private:
  // Unrolling a large solve takes many seconds to compile.
  static constexpr bool is_unrolled = Size * Band * Band <= 64;
};

}  // namespace stiction::kernel
