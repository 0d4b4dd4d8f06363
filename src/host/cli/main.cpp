#include <strings.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <iostream>
#include <map>
#include <set>

#include "host/cli/arguments.hpp"
#include "host/cli/flags.hpp"
#include "host/cli/progress_bar.hpp"
#include "host/cli/slurm.hpp"
#include "stiction/stiction.hpp"

namespace stiction::cli {
namespace {

namespace fs = std::filesystem;

enum Status : int {
  Done = 0,
  MachineFailed = 1,
  BadInput = 2,
  PathsFailed = 3,
  NotSound = 4,
  CanResume = 75,
  WasInterrupted = 130
};

std::atomic<bool> interrupted = false;
std::atomic<bool> by_keyboard = false;

// The parser has accepted the name.
Command command_named(const std::string& name) {
  const std::vector<Command> all = study_commands();
  return *std::find_if(all.begin(), all.end(),
                       [&](Command own) { return command_name(own) == name; });
}

// A signal asks for a clean end. A second Ctrl-C kills; a second SIGTERM does not, since a batch
// system and a launcher may each send one. SIGUSR1 is the one that mpirun passes on.
void catch_interruptions() {
  struct sigaction action {};
  action.sa_handler = [](int number) {
    if (number == SIGINT) by_keyboard = true;
    interrupted = true;
  };
  for (const int number : {SIGINT, SIGTERM, SIGUSR1}) {
    action.sa_flags = static_cast<int>(SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0));
    ::sigaction(number, &action, nullptr);
  }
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
  require_savable(study, command, arguments.output.value_or(""), arguments.table);
  if (arguments.table != Table::Default && arguments.json && !is_csv(arguments.output)) {
    throw InputError(
        "--table and --json would both be printed. Add -o FILE.csv for the table, or drop one of "
        "them.");
  }
  if (arguments.shard && !arguments.json && (!arguments.output || is_csv(arguments.output))) {
    throw InputError("--shard: merge needs each shard's result as JSON. Add -o FILE.json.");
  }
  std::map<fs::path, std::string> written;
  for (const auto& [option, file] : {std::pair("-o", arguments.output.value_or("")),
                                     std::pair("--save-paths", arguments.paths_file.value_or("")),
                                     std::pair("--checkpoint", arguments.checkpoint)}) {
    if (file.empty()) continue;
    const auto [first, is_new] = written.emplace(fs::weakly_canonical(fs::absolute(file)), option);
    if (is_new) continue;
    throw InputError(file.string() + ": " + first->second + " and " + option +
                     " name the same file. Give each its own.");
  }
}

void print_result(const Result& result, const Arguments& arguments) {
  if (arguments.json) {
    print(result.json());
  } else if (arguments.table != Table::Default && !is_csv(arguments.output)) {
    print(result.csv(arguments.table));
  } else if (!arguments.quiet || !arguments.output) {
    print(with_flags_in_hints(result.text()));
  }
}

Status deliver(const Result& result, const Arguments& arguments) {
  try {
    if (arguments.output) result.save(*arguments.output, arguments.table);
  } catch (const MachineError&) {
    // The run's work should not be lost with the file.
    print(result.json());
    throw;
  }
  print_result(result, arguments);
  if (result.failed_paths() > 0 && !arguments.allow_failed) return PathsFailed;
  // A shard leaves its verdicts to "merge".
  return arguments.is_strict && !arguments.shard && !result.is_sound() ? NotSound : Done;
}

bool is_example(const std::string& name) try {
  return !example(name).empty();
} catch (const InputError&) {
  return false;
}

Study read_study(const Arguments& arguments) {
  if (std::error_code absent; !fs::exists(arguments.file, absent) && is_example(arguments.file)) {
    throw InputError(arguments.file + ": there is no such file, but there is such an example. " +
                     "Save it first: stiction example " + arguments.file + " > study.json");
  }
  Study study = Study::from_file(arguments.file);
  for (const auto& [key, value] : arguments.settings) study.set(key, value);
  return study;
}

void warn(const std::string& warning) {
  std::cerr << "stiction: warning: " + with_flags(warning) + '\n';
}

Options options_of(const Arguments& arguments) {
  Options options{.backend = arguments.backend,
                  .threads = arguments.threads,
                  .on_warning = warn,
                  .interrupt = &interrupted,
                  .checkpoint = arguments.checkpoint,
                  .checkpoint_seconds = arguments.checkpoint_seconds,
                  .shard = arguments.shard};
  options.audit = !arguments.no_audit;
  if (arguments.max_seconds) {
    options.deadline = std::chrono::steady_clock::now() +
                       std::chrono::duration_cast<std::chrono::nanoseconds>(
                           std::chrono::duration<double>(*arguments.max_seconds));
  }
  return options;
}

Status run_study(const Arguments& arguments) {
  Options options = options_of(arguments);
  ProgressBar bar(!arguments.quiet);
  std::set<std::string> warned;
  options.on_progress = [&](double fraction) { bar.show(fraction); };
  options.on_warning = [&](const std::string& warning) {
    bar.clear();
    if (warned.insert(warning).second) warn(warning);
  };
  Status status = Done;
  on_ranks([&](Ranks* ranks, bool leads) {
    if (ranks == nullptr && !arguments.shard) refuse_repeated_tasks(warn);
    if (ranks != nullptr && arguments.file == "-") {
      throw InputError("standard input reaches only one MPI rank. Give the study as a file.");
    }
    const Study study = read_study(arguments);
    const Command command = command_named(arguments.command);
    if (leads) require_sound_outputs(study, command, arguments);
    catch_interruptions();
    const auto save_paths_if = [&](bool is_due) {
      if (!leads || !arguments.paths_file || !is_due) return;
      save_paths(study, arguments.saved_paths, *arguments.paths_file, options);
    };
    // Saved paths have no checkpoint, so they must not hold up each part of a run that has one.
    save_paths_if(arguments.checkpoint.empty());
    options.ranks = ranks;
    const Result result = perform(command, study, options);
    if (leads) status = deliver(result, arguments);
    save_paths_if(!arguments.checkpoint.empty());
  });
  return status;
}

// The commands that take a study and run none of its paths.
void prepare_study(const Arguments& arguments) {
  const Study study = read_study(arguments);
  if (arguments.command == "check") return print(check(study, options_of(arguments)), arguments);
  std::vector<Command> wanted;
  for (const std::string& name : arguments.compiled_commands) {
    wanted.push_back(command_named(name));
  }
  catch_interruptions();
  const Report report = compile(study, arguments.target, wanted, options_of(arguments));
  if (arguments.json || !arguments.quiet) print(report, arguments);
}

// The commands that run no paths.
void work_on_file(const Arguments& arguments) {
  const Options options = options_of(arguments);
  if (arguments.command == "plot") {
    return plot(arguments.file, arguments.output.value_or(""), arguments.axes, options);
  }
  const Result result =
      arguments.command == "identify" ? identify(arguments.file, arguments.columns, options)
      : arguments.second_file.empty()
          ? record_spectrum(arguments.file, arguments.spectrum, options)
          : rotd_spectrum(arguments.file, arguments.second_file, arguments.spectrum, options);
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
  } else if (arguments->command == "check" || arguments->command == "compile") {
    prepare_study(*arguments);
  } else if (arguments->command == "merge") {
    return deliver(merge(arguments->shards, options_of(*arguments)), *arguments);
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
  std::cerr << "stiction: " << with_flags(message) << '\n';
  return status;
}

}  // namespace
}  // namespace stiction::cli

int main(int count, char** words) {
  using namespace stiction::cli;
  // A limit on the size of files is then reported as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return dispatch(count, words);
  } catch (const stiction::InputError& error) {
    return complain(error.what(), BadInput);
  } catch (const stiction::Stopped& error) {
    // A script that resubmits on 75 should not outlive a Ctrl-C.
    return complain(error.what(), by_keyboard ? WasInterrupted : CanResume);
  } catch (const stiction::Interrupted& error) {
    return complain(error.what(), WasInterrupted);
  } catch (const std::bad_alloc&) {
    return complain("out of memory. Use fewer threads, outputs or sweep points.", MachineFailed);
  } catch (const std::exception& error) {
    return complain(error.what(), MachineFailed);
  }
}
