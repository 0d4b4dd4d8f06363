// The mean speed of a body that noise shakes and dry friction holds, beside its exact value.
#include <cmath>
#include <iostream>
#include <stiction/stiction.hpp>
#include <string>

int main() {
  try {
    auto study = stiction::Study::from_json(R"json({
      "model": {
        "parameters": {"alpha": 1, "sigma": 0.8},
        "equations": ["dv = sigma*dW"],
        "laws": [{"law": "friction", "on": "v", "threshold": "alpha"}]
      },
      "time": {"end": 20, "step": 0.0005, "burn_in": 10},
      "paths": 1000,
      "observe": {"speed": {"average": "abs(v)"}}
    })json");

    std::cout << "alpha speed stderr exact\n";
    for (const double alpha : {1.0, 1.5, 2.0}) {
      const stiction::Result result = stiction::run(study.set("alpha", std::to_string(alpha)));
      const auto speed = [&](const std::string& figure) {
        return result.number("/results/0/observables/speed/" + figure).value_or(NAN);
      };
      std::cout << alpha << ' ' << speed("mean") << ' ' << speed("stderr") << ' '
                << 0.8 * 0.8 / (2 * alpha) << '\n';
    }
  } catch (const stiction::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
