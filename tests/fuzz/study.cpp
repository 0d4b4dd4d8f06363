// Reads, plans and describes a study. It runs no kernel and opens no file.
#include "host/model/study.hpp"

#include <array>
#include <memory>

#include "fuzz/targets.hpp"
#include "host/ensemble/plan.hpp"
#include "host/expr/signal.hpp"
#include "host/io/description.hpp"
#include "host/io/result_json.hpp"
#include "host/io/study_as_run.hpp"
#include "host/library/internals.hpp"

namespace stiction::fuzz {
namespace {

using model::Purpose;

model::LoadedRecord small_record(const std::string& file, const std::string& /*column*/) {
  if (file.empty()) throw InputError("there is no such file.");
  return {std::make_shared<const expr::Signal>(std::vector{0.0, 0.5, 1.0, 2.0},
                                               std::vector{0.0, 3.0, -1.0, 0.0}),
          file,
          "hash",
          {}};
}

bool accepts(const Study& given, Purpose purpose) try {
  const model::Study read = model::read_study(Internals::root(given), purpose, small_record);
  if (purpose == Purpose::Check) {
    ensemble::plan(read, read.variants[0].convergence ? Purpose::Converge : Purpose::Run);
    io::describe(read, version());
  } else {
    ensemble::plan(read, purpose);
    static_cast<void>(io::study_as_run(read, purpose).dump());
  }
  return true;
} catch (const InputError& error) {
  require(std::string_view(error.what()).starts_with("study.json"), "a refusal names the file");
  return false;
}

}  // namespace

// To read for every purpose each time would cut the executions to a third, so the length chooses.
bool study(std::string_view text) try {
  using enum Purpose;
  constexpr std::array commands{Run, Converge, Temperature, Estimate, Spectrum};
  const Study given = Study::from_json(text, "study.json");
  const bool is_valid = accepts(given, Check);
  return accepts(given, commands[text.size() % commands.size()]) || is_valid;
} catch (const InputError&) {
  return false;
}

}  // namespace stiction::fuzz
