#include <strings.h>

#include <csignal>
#include <iostream>
#include <map>
#include <set>

#include "host/cli/arguments.hpp"
#include "host/cli/progress_bar.hpp"
#include "stiction/stiction.hpp"

namespace stiction::cli {
namespace {

namespace fs = std::filesystem;

enum Status : int {
  Done = 0,
  MachineFailed = 1,
  BadInput = 2,
  PathsFailed = 3,
  WasInterrupted = 130
};

std::atomic<bool> interrupted = false;

const std::map<std::string, std::pair<Command, Result (*)(const Study&, const Options&)>> commands{
    {"run", {Command::Run, run}},
    {"converge", {Command::Converge, converge}},
    {"temperature", {Command::Temperature, temperature}},
    {"estimate", {Command::Estimate, estimate}},
    {"spectrum", {Command::Spectrum, spectrum}}};

// The first signal asks for a clean end. A second one kills.
void catch_interruptions() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (const int number : {SIGINT, SIGTERM}) ::sigaction(number, &action, nullptr);
}

void print(const std::string& text) {
  if (!(std::cout << text << std::flush)) {
    throw MachineError("cannot write to standard output. Check the space on its disk.");
  }
}

void print(const Report& report, const Arguments& arguments) {
  print(arguments.json ? report.json : report.text);
}

bool is_csv(const std::optional<fs::path>& file) {
  return file && ::strcasecmp(file->extension().c_str(), ".csv") == 0;
}

void require_sound_outputs(const Study& study, Command command, const Arguments& arguments) {
  if (arguments.output) require_savable(study, *arguments.output);
  require_table(study, command, arguments.table);
  if (arguments.table != Table::Default && arguments.json && !is_csv(arguments.output)) {
    throw InputError(
        "--table and --json would both be printed. Add -o FILE.csv for the table, or drop one of "
        "them.");
  }
  if (arguments.output && arguments.paths_file &&
      fs::weakly_canonical(fs::absolute(*arguments.output)) ==
          fs::weakly_canonical(fs::absolute(*arguments.paths_file))) {
    throw InputError(arguments.output->string() +
                     ": -o and --save-paths name the same file. Give each its own.");
  }
}

void print_result(const Result& result, const Arguments& arguments) {
  if (arguments.json) {
    print(result.json());
  } else if (arguments.table != Table::Default && !is_csv(arguments.output)) {
    print(result.csv(arguments.table));
  } else if (!arguments.quiet || !arguments.output) {
    print(result.text());
  }
}

Status run_study(const Arguments& arguments) {
  Study study = Study::from_file(arguments.file);
  for (const auto& [key, value] : arguments.settings) study.set(key, value);
  ProgressBar bar(!arguments.quiet);
  std::set<std::string> warned;
  const auto warn = [&](const std::string& warning) {
    bar.clear();
    if (warned.insert(warning).second) std::cerr << "stiction: warning: " << warning << '\n';
  };
  const Options options{arguments.backend, arguments.threads,
                        [&](double fraction) { bar.show(fraction); }, warn, &interrupted};
  if (arguments.command == "check") {
    print(check(study, options), arguments);
    return Done;
  }

  const auto [command, perform] = commands.at(arguments.command);
  require_sound_outputs(study, command, arguments);
  catch_interruptions();
  if (arguments.paths_file) {
    save_paths(study, arguments.saved_paths, *arguments.paths_file, options);
  }
  const Result result = perform(study, options);
  try {
    if (arguments.output) result.save(*arguments.output, arguments.table);
  } catch (const Error&) {
    // The run's work should not be lost with the file.
    print(result.json());
    throw;
  }
  print_result(result, arguments);
  return result.failed_paths() > 0 && !arguments.allow_failed ? PathsFailed : Done;
}

// The commands that run no paths.
void work_on_file(const Arguments& arguments) {
  const Options options{.on_warning = [](const std::string& warning) {
    std::cerr << "stiction: warning: " << warning << '\n';
  }};
  if (arguments.command == "plot") {
    return plot(arguments.file, arguments.output.value_or(""), arguments.axes, options);
  }
  const Result result = arguments.command == "identify"
                            ? identify(arguments.file, arguments.columns, options)
                            : record_spectrum(arguments.file, arguments.spectrum, options);
  if (arguments.output) result.save(*arguments.output, arguments.table);
  print_result(result, arguments);
}

Status dispatch(int count, const char* const* words) {
  const auto parsed = parse_arguments(count, words);
  const auto* arguments = std::get_if<Arguments>(&parsed);
  if (arguments == nullptr) {
    print(std::get<std::string>(parsed));
  } else if (arguments->command == "devices") {
    print(devices(), *arguments);
  } else if (arguments->command == "plot" || arguments->command == "identify" ||
             (arguments->command == "spectrum" && !is_study_file(arguments->file))) {
    work_on_file(*arguments);
  } else if (arguments->command != "example") {
    return run_study(*arguments);
  } else if (arguments->example.empty()) {
    print(examples(), *arguments);
  } else {
    print(example(arguments->example));
  }
  return Done;
}

Status complain(const char* message, Status status) {
  std::cerr << "stiction: " << message << '\n';
  return status;
}

}  // namespace
}  // namespace stiction::cli

int main(int count, char** words) {
  using namespace stiction::cli;
  try {
    return dispatch(count, words);
  } catch (const stiction::InputError& error) {
    return complain(error.what(), BadInput);
  } catch (const stiction::Interrupted& error) {
    return complain(error.what(), WasInterrupted);
  } catch (const std::bad_alloc&) {
    return complain("out of memory. Use fewer threads, outputs or sweep points.", MachineFailed);
  } catch (const std::exception& error) {
    return complain(error.what(), MachineFailed);
  }
}
