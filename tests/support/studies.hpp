// Running a study given as JSON text, and reading its result.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stiction/stiction.hpp"
#include "support/checks.hpp"
#include "support/csv.hpp"

namespace stiction::test {

// As --set takes them. Changing a parameter, the steps, the seed or the paths compiles nothing.
using Settings = std::vector<std::pair<std::string, std::string>>;

// The CPU, or the GPU where the environment has STICTION_TEST_BACKEND=cuda. The audit is off.
Options test_options();

// Messages call it "study.json".
Study make_study(std::string_view json, const Settings& settings = {});

Result run_study(std::string_view json, const Settings& settings = {});
Result audit_study(std::string_view json, const Settings& settings = {});
Result converge_study(std::string_view json, const Settings& settings = {});

// The table that --save-paths writes.
Csv saved_paths(std::string_view json, std::size_t count, const Settings& settings = {});

// The figure at a JSON Pointer below one sweep point, such as "levels/0/sup/mean". Null gives NaN.
double figure(const Result& result, const std::string& pointer, std::size_t point = 0);

// The figure below "observables", such as "x/mean".
double observed(const Result& result, const std::string& pointer, std::size_t point = 0);

// The observable's mean is within allowed_errors of its own standard error from `expected`.
Verdict has_mean(const Result& result, const std::string& name, double expected,
                 std::size_t point = 0);

// The JSON text at a pointer into a document. Equal texts mean equal bits.
std::string json_at(std::string_view document, const std::string& pointer);

}  // namespace stiction::test
