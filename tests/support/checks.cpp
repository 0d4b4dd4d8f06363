#include "support/checks.hpp"

#include <cmath>

#include "stiction/error.hpp"

namespace stiction::test {

using ::testing::AssertionFailure;
using ::testing::AssertionSuccess;

Verdict within_errors(double value, double expected, double standard_error, double errors) {
  const bool near = std::abs(value - expected) <= errors * standard_error;
  return Verdict(near) << value << " is " << (value - expected) / standard_error
                       << " standard errors of " << standard_error << " from " << expected;
}

Verdict mentions(std::string_view text, const Words& words) {
  for (const std::string& word : words) {
    if (text.find(word) == std::string_view::npos) {
      return AssertionFailure() << '"' << word << "\" is not in: " << text.substr(0, 2000);
    }
  }
  return AssertionSuccess() << "all the words are in: " << text.substr(0, 2000);
}

Verdict refuses(const std::function<void()>& action, const Words& words) {
  try {
    action();
  } catch (const InputError& error) {
    return mentions(error.what(), words);
  }
  return AssertionFailure() << "it was accepted";
}

}  // namespace stiction::test
