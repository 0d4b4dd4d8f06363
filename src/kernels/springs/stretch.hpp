// Hysteretic springs. Each keeps hidden variables: its force, its stretch, and then its rule's own.
//
// A rule's respond(site, memory) gives the force after a stretch in one direction, and updates its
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

template <class Real>
struct SpringResponse {
  Real force;
  Real tangent;  // its slope in the stretch, which only speeds up an iteration
};

// From their memory in `old` to the coordinates in y, which may be the same state. Any `softening`
// gets the stiffness that each has lost there.
template <class Springs, class Real>
STICTION_INLINE void stretch_springs(const Instant<Real>& at, const Real* old, Real* y,
                                     Real* softening = nullptr) {
  for_each(Springs{}, [&]<class Spring>() STICTION_LAMBDA {
    using Rule = typename Spring::Rule;
    Real terms[Spring::term_count];
    Spring::terms(at, y, no_values<Real>(), terms);
    Real memory[2 + Rule::memory];
    copy<2 + Rule::memory>(old + Spring::first, memory);
    const SpringSite<Real> site{memory[0], terms[0], terms[0] - memory[1], terms[1], terms[2],
                                terms[3],  terms + 4};
    const SpringResponse<Real> response = Rule::respond(site, memory + 2);
    if (softening != nullptr) *softening++ = site.stiffness - response.tangent;
    memory[0] = response.force;
    memory[1] = terms[0];
    copy<2 + Rule::memory>(memory, y + Spring::first);
  });
}

}  // namespace stiction::kernel
