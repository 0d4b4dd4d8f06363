// The studies of tests/backend/studies, whose results must have the same bits however they are run.
//
// A study's first line names its command, as in "// run". To record its hash in hashes.txt, run
//   STICTION_WRITE_HASHES=1 build/tests/stiction_tests --gtest_filter='*HasItsRecordedHash*'
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "host/backend/backend.hpp"
#include "stiction/stiction.hpp"

namespace stiction::test {

// The most lanes in a batch, and the most steps in a launch.
struct Division {
  std::size_t batch = SIZE_MAX;
  std::int64_t span = INT64_MAX;
};

// Some cut a point into batches that begin at odd leaves; some cut a tile of noise short.
inline const std::vector<Division> divisions{{}, {1, 1}, {768, 12}, {5000, 20}};

// Without ".json", and sorted.
std::vector<std::string> identity_studies();
std::string identity_study_text(const std::string& name);

// The command that an identity study's first line names, or an example's "// stiction ..." line.
Command command_of(const std::string& study_text);

// The `results` of an identity study, as JSON text.
std::string results_of(const std::string& name, const backend::Backend& backend,
                       Division division = {});

// On one thread, with the widest vectors that run here.
std::string plain_results_of(const std::string& name);

// Says where they first differ.
::testing::AssertionResult same_results(const std::string& expected, const std::string& actual);

::testing::AssertionResult has_recorded_hash(const std::string& name, const std::string& results);
void record_hash(const std::string& name, const std::string& results);

// The sources of a study's kernels, without an entry point.
std::vector<std::string> kernel_sources(const std::string& study_text, Command command);

// A name for one case of a test that takes a file's name.
std::string case_name(const ::testing::TestParamInfo<std::string>& info);

}  // namespace stiction::test
