// Bad input, written as a change to one sound study.
#pragma once

#include "support/studies.hpp"

namespace stiction::test {

inline constexpr std::string_view sound_study = R"json({
  "model": {
    "parameters": {"mass": 2, "k": 3},
    "equations": ["dx = v*dt", "dv = -k*x/mass*dt + dW"],
    "laws": [{"law": "friction", "name": "floor", "on": "v", "threshold": 0.5}]
  },
  "time": {"end": 2, "steps": 8}
})json";

// The change is refused, in a message that names the file and has the words.
inline Verdict refused(const Settings& change, Words words) {
  words.emplace_back("study.json: ");
  return refuses([&] { check(make_study(sound_study, change)); }, words);
}

inline Verdict refused(const std::string& key, const std::string& value, const Words& words) {
  return refused(Settings{{key, value}}, words);
}

inline Verdict accepted(const Settings& change) {
  return mentions(check(make_study(sound_study, change)).text, {"The study is valid."});
}

}  // namespace stiction::test
