// Reads, plans and describes a study. It runs no kernel and opens no file.

#include <memory>

#include "fuzz/targets.hpp"
#include "host/api/internals.hpp"
#include "host/commands/check/check.hpp"
#include "host/commands/shared/study_as_run.hpp"
#include "host/expr/signal.hpp"

namespace stiction::fuzz {
namespace {

study::LoadedRecord small_record(const std::string& file, const records::Selection& /*selection*/) {
  if (file.empty()) throw InputError("there is no such file.");
  return {std::make_shared<const expr::Signal>(std::vector{0.0, 0.5, 1.0, 2.0},
                                               std::vector{0.0, 3.0, -1.0, 0.0}),
          file,
          "hash",
          {}};
}

study::LoadedMatrix small_matrix(const std::string& file) {
  return {std::make_shared<const records::SquareMatrix>(records::SquareMatrix{2, {2, -1, -1, 1}}),
          file, "hash"};
}

// No command stands for "check".
bool accepts(const Study& given, std::optional<Command> command) try {
  const study::Field root = Internals::file(given).document.root();
  const auto read = [&](const study::Reading& reading) {
    return study::read_study(root, reading, commands::sections(), {small_record, small_matrix});
  };
  if (command) {
    const commands::Driver& driver = commands::definition_of(*command).driver;
    const study::Study checked = read(driver.reading);
    driver.plan(checked);
    static_cast<void>(study_as_run(checked, driver).dump());
  } else {
    commands::check_study(root, read, {});
  }
  return true;
} catch (const InputError& error) {
  require(std::string_view(error.what()).starts_with("study.json"), "a refusal names the file");
  return false;
}

}  // namespace

// To read for every command each time would cut the executions to a third, so the length chooses.
bool study(std::string_view text) try {
  const std::vector<Command> commands = study_commands();
  const Study given = Study::from_json(text, "study.json");
  const bool is_valid = accepts(given, std::nullopt);
  return accepts(given, commands[text.size() % commands.size()]) || is_valid;
} catch (const InputError&) {
  return false;
}

}  // namespace stiction::fuzz
