// Assertions for EXPECT_TRUE that say what was wrong when they fail.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace stiction::test {

using Verdict = ::testing::AssertionResult;
using Words = std::vector<std::string>;

// A correct estimate lies further out than this once in 16,000 seeds.
inline constexpr double allowed_errors = 4;

Verdict within_errors(double value, double expected, double standard_error,
                      double errors = allowed_errors);

// Every one of the words is in the text.
Verdict mentions(std::string_view text, const Words& words);

// The action throws an InputError that mentions the words.
Verdict refuses(const std::function<void()>& action, const Words& words);

}  // namespace stiction::test
