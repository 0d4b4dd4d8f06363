// The contracts between the generated model, the schemes and the time loop.
#pragma once

#include "kernels/lanes/lanes.hpp"
#include "kernels/lanes/shared_sine.hpp"
#include "kernels/launch.hpp"

namespace stiction::kernel {

template <class... Items>
struct List {};

template <bool IsFirst, class First, class Second>
struct Chooser {
  using Type = First;
};

template <class First, class Second>
struct Chooser<false, First, Second> {
  using Type = Second;
};

template <bool IsFirst, class First, class Second>
using Choice = typename Chooser<IsFirst, First, Second>::Type;

template <class Item, class Function>
STICTION_OUTLINE void call_apart(const Function& function) {
  function.template operator()<Item>();
}

// The time to compile a function grows faster than its length, so a long list takes many.
template <class... Items, class Function>
STICTION_INLINE void for_each(List<Items...> /*items*/, [[maybe_unused]] const Function& function) {
  if constexpr (sizeof...(Items) > 32) {
    (call_apart<Items>(function), ...);
  } else {
    (function.template operator()<Items>(), ...);
  }
}

template <int... Values>
struct Indices {
  static constexpr int count = sizeof...(Values);

  static STICTION_INLINE constexpr int at(int place) {
    const int all[] = {Values..., 0};
    return all[place];
  }

  static STICTION_INLINE constexpr bool are_within(int first, int end) {
    return ((Values >= first && Values < end) && ...);
  }

  template <class Real>
  static STICTION_INLINE void gather(const Real* from, Real* to) {
    ((*to++ = from[Values]), ...);
  }

  template <class Real>
  static STICTION_INLINE void scatter(const Real* from, Real* to) {
    ((to[Values] = *from++), ...);
  }
};

// What a vector's events draw from: its paths' words of the counter, and the events' keys.
struct EventNoise {
  const u32* path_low = nullptr;
  const u32* path_high = nullptr;
  const u64* keys = nullptr;
};

// What an expression may read besides the state. Every generated function has the form
//   static void name(const Instant<Real>& at, const Real* x, const Real* arguments, Real* out);
template <class Real>
struct Instant {
  const Real* constants;
  const double* row;
  const Real* filtered = nullptr;  // the outputs of the filters
  SharedSine<Real>* angles = nullptr;
  EventNoise noise = {};

  [[nodiscard]] STICTION_INLINE Instant on(const double* other_row) const {
    return {constants, other_row, filtered, angles, noise};
  }
  [[nodiscard]] STICTION_INLINE Real cell(int index) const { return splat<Real>(row[index]); }
  [[nodiscard]] STICTION_INLINE Real signal(int index) const {
    return splat_with_tangents<Real>(row + index);
  }
};

template <class Real>
struct Step {
  Instant<Real> begin;
  Instant<Real> end;
  Real h;
  Real* remembered = nullptr;     // by the scheme, where the job has room for it
  const Real* lengths = nullptr;  // by variable, where the laws do not take the step h
};

// A step's Brownian increments are followed by its further variates. The scheme's are Gaussian
// areas and signs, each times the step's root. Then come the bridge's excursions, exponential.
template <class Model>
inline constexpr int scaled_variates_of = Model::areas + Model::signs;
template <class Model>
inline constexpr int variates_of = scaled_variates_of<Model> + Model::excursions;
template <class Model>
inline constexpr int increments_of = at_least_one<Model::noises + variates_of<Model>>;

template <class Real>
STICTION_INLINE const Real* no_values() {
  return nullptr;
}

// A scheme takes one step of the state x, given the step's Brownian increments. It writes the
// `reactions`, which are what each law and constraint added, as model::ReactionLayout orders them.
// It marks a path that it cannot advance by a NaN in the state. A function that it calls at the
// step's end must take the step's length as an argument.
template <class S, class Real>
concept Scheme = requires(const Step<Real>& step, Real* x, const Real* dw, Real* reactions) {
  S::advance(step, x, dw, reactions);
};

// A scheme may hand `remembered` values on to the next step, if remember(at, x, values) gives the
// same bits from the state alone.
template <class S>
inline constexpr int remembered_by = 0;

template <class S>
requires(S::remembered > 0) inline constexpr int remembered_by<S> = S::remembered;

// Such values stay right where something else changes the state.
template <class S>
inline constexpr bool remembers_no_state = false;

template <class S>
requires(S::remembers_no_state) inline constexpr bool remembers_no_state<S> = true;

}  // namespace stiction::kernel
