// Hysteretic springs. Each keeps hidden variables: its force, its stretch, and then its rule's own.
//
// A rule's force(site, memory) gives the force after a stretch in one direction, and updates its
// own memory, which starts at 0. A scheme stretches the springs wherever it has moved the
// coordinates.
#pragma once

#include "kernels/step.hpp"

namespace stiction::kernel {

// The force lies within `reserve` of the line `hardening` times the stretch.
template <class Real>
struct SpringSite {
  Real force;    // before
  Real stretch;  // after
  Real change;
  Real stiffness;
  Real hardening;
  Real reserve;
  const Real* c;  // the rule's own coefficients
};

// From their memory in `old` to the coordinates in y, which may be the same state.
template <class Springs, class Real>
STICTION_INLINE void stretch_springs(const Instant<Real>& at, const Real* old, Real* y) {
  for_each(Springs{}, [&]<class Spring>() STICTION_LAMBDA {
    using Rule = typename Spring::Rule;
    Real terms[Spring::term_count];
    Spring::terms(at, y, no_values<Real>(), terms);
    Real memory[2 + Rule::memory];
    copy<2 + Rule::memory>(old + Spring::first, memory);
    const SpringSite<Real> site{memory[0], terms[0], terms[0] - memory[1], terms[1], terms[2],
                                terms[3],  terms + 4};
    memory[0] = Rule::force(site, memory + 2);
    memory[1] = terms[0];
    copy<2 + Rule::memory>(memory, y + Spring::first);
  });
}

}  // namespace stiction::kernel
