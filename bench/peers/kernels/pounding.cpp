// studies/pounding.json in Siconos, by its Moreau-Jean scheme. The arguments are the number of
// steps and then the scales. It prints the two peaks for each scale.
#include <SiconosKernel.hpp>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <memory>
#include <string>

namespace {

constexpr double duration = 10;
constexpr std::array<double, 2> masses{1, 2};
constexpr std::array<double, 2> frequencies{4 * M_PI, 2 * M_PI};

double ground(double t) {
  return t * std::exp(-t / 2) * (std::sin(5.3 * t) + std::sin(9.1 * t) + std::sin(14.7 * t));
}

std::shared_ptr<LagrangianLinearTIDS> make_buildings() {
  const auto mass = std::make_shared<SimpleMatrix>(2, 2);
  const auto stiffness = std::make_shared<SimpleMatrix>(2, 2);
  const auto damping = std::make_shared<SimpleMatrix>(2, 2);
  for (unsigned i = 0; i < 2; ++i) {
    mass->setValue(i, i, masses[i]);
    stiffness->setValue(i, i, masses[i] * frequencies[i] * frequencies[i]);
    damping->setValue(i, i, 0.1 * masses[i] * frequencies[i]);
  }
  return std::make_shared<LagrangianLinearTIDS>(std::make_shared<SiconosVector>(2),
                                                std::make_shared<SiconosVector>(2), mass, stiffness,
                                                damping);
}

std::shared_ptr<Interaction> make_joint() {
  const auto normal = std::make_shared<SimpleMatrix>(1, 2);
  normal->setValue(0, 0, -1);
  normal->setValue(0, 1, 1);
  return std::make_shared<Interaction>(
      std::make_shared<NewtonImpactNSL>(0.65),
      std::make_shared<LagrangianLinearTIR>(normal, std::make_shared<SiconosVector>(1, 0.03)));
}

std::array<double, 2> peaks(double scale, int steps) {
  const double h = duration / steps;
  const auto buildings = make_buildings();
  const auto force = std::make_shared<SiconosVector>(2);
  buildings->setFExtPtr(force);
  const auto system = std::make_shared<NonSmoothDynamicalSystem>(0, duration);
  system->insertDynamicalSystem(buildings);
  system->link(make_joint(), buildings);
  const auto simulation =
      std::make_shared<TimeStepping>(system, std::make_shared<TimeDiscretisation>(0, h),
                                     std::make_shared<MoreauJeanOSI>(0.5), std::make_shared<LCP>());
  simulation->setNewtonOptions(SICONOS_TS_LINEAR);
  std::array<double, 2> largest{};
  for (int step = 0; step < steps; ++step) {
    const double acceleration = scale * ground((step + 0.5) * h);
    for (unsigned i = 0; i < 2; ++i) force->setValue(i, -masses[i] * acceleration);
    simulation->computeOneStep();
    for (unsigned i = 0; i < 2; ++i)
      largest[i] = std::max(largest[i], std::abs(buildings->q()->getValue(i)));
    simulation->nextStep();
  }
  return largest;
}

}  // namespace

int main(int count, char** arguments) {
  for (int i = 2; i < count; ++i) {
    const auto [a, b] = peaks(std::stod(arguments[i]), std::stoi(arguments[1]));
    std::printf("%.9g %.9g\n", a, b);
  }
}
