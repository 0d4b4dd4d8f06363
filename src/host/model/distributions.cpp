#include "host/model/distributions.hpp"

#include <array>

namespace stiction::model {
namespace {

using expr::Op;

// Each is accepted with a probability above 0.95, so all fail on about one path in 10^8.
constexpr std::size_t gamma_attempts = 6;

void require_of(Sampling& sampling, Expr holds, const char* rule, Expr shown) {
  if (sampling.is_valid && !holds.depends_only_on(on::path)) {
    sampling.is_valid = both(*sampling.is_valid, holds);
    return;
  }
  sampling.builder.require(holds, sampling.place, rule, shown, Requirement::When::AtStart);
}

Expr sample_uniform(Sampling& sampling) {
  const Expr a = sampling.arguments[0];
  const Expr b = sampling.arguments[1];
  require_of(sampling, a <= b, "uniform(a, b) needs a <= b. Swap them.", b);
  return expr::plus(a, expr::minus(b, a) * sampling.uniforms[0]);
}

Expr sample_normal(Sampling& sampling) {
  const Expr deviation = sampling.arguments[1];
  require_of(sampling, deviation >= 0.0, "a standard deviation cannot be negative. Give 0 or more.",
             deviation);
  return expr::plus(sampling.arguments[0], deviation * sampling.gaussians[0]);
}

Expr sample_lognormal(Sampling& sampling) { return call(Op::Exp, sample_normal(sampling)); }

Expr sample_exponential(Sampling& sampling) {
  const Expr mean = sampling.arguments[0];
  require_of(sampling, mean >= 0.0, "the mean of exponential cannot be negative. Give 0 or more.",
             mean);
  return mean * -call(Op::Log, sampling.uniforms[0]);
}

// Marsaglia and Tsang's rejection method, with a fixed number of attempts so that it needs no loop.
// It draws at shape + 1, where it is always valid, and the power of a uniform brings that down.
Expr sample_gamma(Sampling& sampling) {
  const Expr shape = sampling.arguments[0];
  const Expr scale = sampling.arguments[1];
  require_of(sampling, shape > 0.0, "the shape of gamma must be positive. Give more than 0.",
             shape);
  require_of(sampling, scale >= 0.0, "the scale of gamma cannot be negative. Give 0 or more.",
             scale);
  const Expr d = 2.0 / 3 + shape;
  const Expr spread = 1.0 / call(Op::Sqrt, 9.0 * d);
  Expr root = shape.graph().constant(1);
  for (std::size_t i = gamma_attempts; i > 0; --i) {
    const Expr z = sampling.gaussians[i];
    const Expr w = spread * z;
    // 1 - v + log(v) for v = (1 + w)^3, with its digits at large shapes. NaN rejects w < -1.
    const Expr excess = 3.0 * call(Op::Log1p, w) - w * (3.0 + w * (3.0 + w));
    root = choose(call(Op::Log, sampling.uniforms[i]) < 0.5 * z * z + d * excess, 1.0 + w, root);
  }
  const Expr lowering = call(Op::Exp, call(Op::Log, sampling.uniforms[0]) / shape);
  return scale * (d * (root * root * root) * lowering);
}

Expr sample_choice(Sampling& sampling) {
  const Vector& options = sampling.arguments;
  Expr chosen = options[0];
  for (std::size_t i = 1; i < options.size(); ++i) {
    const double threshold = static_cast<double>(i) / static_cast<double>(options.size());
    chosen = choose(sampling.uniforms[0] >= threshold, options[i], chosen);
  }
  return chosen;
}

constexpr std::array<Distribution, 6> distribution_table{{
    {"normal", 2, "(mean, sd)", 1, sample_normal},
    {"uniform", 2, "(a, b)", 1, sample_uniform},
    {"lognormal", 2, "(mean, sd)", 1, sample_lognormal},
    {"exponential", 1, "(mean)", 1, sample_exponential},
    {"gamma", 2, "(shape, scale)", 1 + gamma_attempts, sample_gamma},
    {"choice", 0, "(a, b, ...)", 1, sample_choice},
}};

}  // namespace

std::span<const Distribution> distributions() { return distribution_table; }

}  // namespace stiction::model
