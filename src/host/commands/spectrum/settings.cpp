#include "host/commands/spectrum/settings.hpp"

#include <fmt/core.h>

#include "host/commands/spectrum/periods.hpp"
#include "host/study/sweep.hpp"
#include "host/support/limits.hpp"

namespace stiction::commands {

std::optional<study::Field> spectrum_setting(const study::Field& study, const std::string& key) {
  const auto settings = study.find("spectrum");
  return settings ? settings->find(key) : std::nullopt;
}

std::vector<double> read_periods(const study::Study& study) {
  const auto given = spectrum_setting(study.source, "periods");
  const study::Field place = given.value_or(study.source);
  std::vector<double> periods = given ? read_values(*given) : default_periods();
  if (periods.size() > limits::periods) {
    place.fail(
        fmt::format("there are more periods than the limit of {}. Give fewer.", limits::periods));
  }
  for (const double period : periods) {
    if (period <= 0)
      place.fail(fmt::format("a period of {} is not possible. Give positive ones.", period));
  }
  if (periods.size() * study.sweep.size() > limits::sweep_points) {
    study.source.find("sweep").value_or(place).fail(fmt::format(
        "with the periods there are more combinations than the limit of {}. Sweep fewer values.",
        limits::sweep_points));
  }
  return periods;
}

double read_spectrum_damping(const study::Field& study) {
  const auto given = spectrum_setting(study, "damping");
  const double damping = given ? constant_number(*given) : 0.05;
  if (given && !(damping >= 0 && damping < 1)) {
    given->fail(fmt::format(
        "a damping ratio of {} is not possible. Give one from 0 to below 1, such as 0.05 for 5%.",
        damping));
  }
  return damping;
}

}  // namespace stiction::commands
