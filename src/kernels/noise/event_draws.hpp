// The draws of an event. The Philox counter is (the firing's number, the draw's number under 20
// more bits of the firing's, the path). It holds no step, so coarse and fine grids share their
// jumps.
#pragma once

#include "kernels/noise/stream.hpp"
#include "kernels/step.hpp"

namespace stiction::kernel {

template <class Real>
struct EventDraw {
  Real gaussian;
  Real uniform;
  Real exponential;  // of draw 0: the threshold that the next firing waits for
};

// The Gaussian, the two parts of the uniform, and twice the exponential.
template <bool HasGaussian, class Float>
STICTION_INLINE void event_variates(u64 key, Bits<Float>* words, Float* made) {
  const Philox<Bits<Float>> philox(key);
  philox(words);
  made[0] = zero<Float>();
  if constexpr (HasGaussian) gaussian_pair<Float>(words[0], words[1], made);
  uniform_parts(words[2], made + 1);
  squared_radii<1>(words + 3, made + 3);
}

// For the lanes whose `flags` are not 0.
template <bool HasGaussian, class Real>
STICTION_OUTLINE void draw_for_event(const EventNoise& noise, int event, const Wide<Real>& firing,
                                     int number, const Real& flags, EventDraw<Real>& drawn) {
  using Float = typename Lanes<Real>::Float;
  constexpr int width = Lanes<Real>::width;
  constexpr int float_width = Lanes<Float>::width;
  double firings[width];
  store(firing, firings);
  const auto count_lane = [&](int l, u32* first, int stride) STICTION_LAMBDA {
    const auto own = static_cast<i64>(firings[l]);
    first[0] = static_cast<u32>(own);
    first[stride] = static_cast<u32>(own >> 32) << 12U | static_cast<u32>(number);
    first[2 * stride] = noise.path_low[l];
    first[3 * stride] = noise.path_high[l];
  };
  Real parts[4];
  // Mostly one lane fires, and one lane's arithmetic ends sooner.
  if (const int only = only_lane(flags != zero<Real>()); only >= 0) {
    u32 words[4];
    count_lane(only, words, 1);
    float made[4];
    event_variates<HasGaussian>(noise.keys[event], words, made);
    for (int i = 0; i < 4; ++i) parts[i] = splat<Real>(made[i]);
  } else if constexpr (width > 1) {
    u32 counters[4 * float_width] = {};
    for (int l = 0; l < width; ++l) count_lane(l, counters + l, float_width);
    Bits<Float> words[4];
    for (int i = 0; i < 4; ++i) load(counters + i * float_width, words[i]);
    Float made[4];
    event_variates<HasGaussian>(noise.keys[event], words, made);
    for (int i = 0; i < 4; ++i) {
      float lanes[float_width];
      store(made[i], lanes);
      load(lanes, parts[i]);
    }
  }
  drawn = {parts[0], parts[1] + parts[2], splat<Real>(0.5) * parts[3]};
}

}  // namespace stiction::kernel
