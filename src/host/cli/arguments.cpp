#include "host/cli/arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "host/cli/values.hpp"

namespace stiction::cli {
namespace {

// As typed, before they are checked.
struct Words {
  std::vector<std::string> settings;
  std::optional<std::string> paths;
  std::optional<std::string> seed;
  std::optional<std::string> output;
  std::optional<std::string> threads;
  std::optional<std::string> tolerance;
  std::optional<std::string> relative_error;
  std::optional<std::string> periods;
  std::optional<std::string> damping;
  std::optional<std::string> scale;
  std::optional<std::string> input;
  std::optional<std::string> dt;
  std::optional<std::string> channel;
  std::optional<std::string> ductility;
  std::optional<std::string> rotd;
  std::optional<std::string> checkpoint;
  std::optional<std::string> checkpoint_every;
  std::optional<std::string> max_time;
  std::optional<std::string> shard;
  std::optional<std::string> x_range;
  std::optional<std::string> y_range;
  std::optional<std::string> size;
  std::vector<std::string> shards;
  std::pair<std::string, std::string> save_paths;
  std::string table;
  std::string backend = "auto";
};

const std::map<std::string, Table> tables{
    {"summary", Table::Summary},     {"series", Table::Series}, {"levels", Table::Levels},
    {"histogram", Table::Histogram}, {"curve", Table::Curve},   {"fragility", Table::Fragility}};
const std::map<std::string, Backend> backends{
    {"auto", Backend::Auto}, {"cpu", Backend::Cpu}, {"cuda", Backend::Cuda}};

// Job arrays number their tasks 007, which JSON does not allow.
std::string unpadded(std::string number) {
  while (number.size() > 1 && number[0] == '0' && number[1] >= '0' && number[1] <= '9') {
    number.erase(0, 1);
  }
  return number;
}

void add_printing_flags(CLI::App* command, Arguments& arguments) {
  command->add_flag("--json", arguments.json, "Print JSON in place of the table");
  command->add_flag("--quiet", arguments.quiet,
                    "No progress bar, and no table where -o is given; warnings stay");
}

void add_verdict_flags(CLI::App* command, Arguments& arguments) {
  command->add_flag("--allow-failed", arguments.allow_failed,
                    "Exit with 0, not 3, when some paths fail");
  command->add_flag("--no-audit", arguments.no_audit, "Do not measure the time step's bias");
  command->add_flag("--strict", arguments.is_strict, "Exit with 4 unless every verdict is sound");
}

void add_output_option(CLI::App* command, Words& words) {
  command->add_option("-o,--output", words.output, "Write the result as .json or .csv")
      ->type_name("FILE");
}

CLI::App* add_study_command(CLI::App& app, const std::string& name, const std::string& about,
                            Arguments& arguments, Words& words) {
  CLI::App* command = app.add_subcommand(name, about);
  command
      ->add_option("STUDY", arguments.file,
                   "A study file, a result file to run again, or - for standard input")
      ->required()
      ->type_name("");
  command
      ->add_option("--set", words.settings, "Set a parameter, or a dotted key such as time.steps")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command->add_option("--paths", words.paths, "The number of paths, such as 1e5")->type_name("N");
  command->add_option("--seed", words.seed, "The seed of the noise")->type_name("N");
  command->add_option("--backend", words.backend, "auto takes the one that should be faster")
      ->transform(CLI::IsMember(backends, CLI::ignore_case))
      ->type_name("");
  command->add_option("--threads", words.threads, "CPU threads; by default, one for each core")
      ->type_name("N");
  add_printing_flags(command, arguments);
  add_verdict_flags(command, arguments);
  return command;
}

CLI::App* add_result_options(CLI::App* command, Words& words) {
  add_output_option(command, words);
  command
      ->add_option("--table", words.table,
                   "Which table the CSV holds; without a .csv file it is printed")
      ->transform(CLI::IsMember(tables, CLI::ignore_case))
      ->type_name("");
  return command;
}

CLI::App* add_cluster_options(CLI::App* command, Words& words) {
  command->add_option("--checkpoint", words.checkpoint, "Save the work here, and resume from it")
      ->type_name("FILE");
  command
      ->add_option("--checkpoint-every", words.checkpoint_every,
                   "The time between checkpoints; by default about a minute")
      ->type_name("TIME");
  command
      ->add_option("--max-time", words.max_time,
                   "Stop with a checkpoint after this long, such as 23h, and exit with 75")
      ->type_name("TIME");
  command->add_option("--shard", words.shard, "Run part I of N, counted from 0, for merge")
      ->type_name("I/N");
  return command;
}

void add_merge_command(CLI::App& app, Arguments& arguments, Words& words) {
  CLI::App* command = add_result_options(app.add_subcommand("merge", "Join shards"), words);
  command->add_option("RESULT", words.shards, "The .json results of all the shards")
      ->required()
      ->type_name("");
  add_printing_flags(command, arguments);
  add_verdict_flags(command, arguments);
}

void add_compile_options(CLI::App* command, Arguments& arguments) {
  std::vector<std::string> names;
  for (const Command each : study_commands()) names.emplace_back(command_name(each));
  command
      ->add_option("--target", arguments.target,
                   "Such as x86-64-v3 or sm_90; by default this machine's GPU, or else its CPU")
      ->type_name("TARGET");
  command
      ->add_option("--for", arguments.compiled_commands,
                   "Only for this command; by default for all that the study fits")
      ->check(CLI::IsMember(names))
      ->type_name("")
      ->allow_extra_args(false);
}

void add_record_options(CLI::App* command, Words& words) {
  command->add_option("--dt", words.dt, "The spacing of a record that has no times")
      ->type_name("STEP");
  command->add_option("--channel", words.channel, "Which record of a file that has several, from 1")
      ->type_name("N");
}

void add_spectrum_options(CLI::App* command, Arguments& arguments, Words& words) {
  command->get_option("STUDY")->description("A record, or a .json study with an input");
  command->add_option("SECOND", arguments.second_file, "For --rotd, the other component")
      ->type_name("");
  add_record_options(command, words);
  command->add_flag("--between-samples", arguments.spectrum.between_samples,
                    "Count the peaks between the samples");
  command->add_option("--ductility", words.ductility, "Give constant-ductility spectra")
      ->type_name("MU1,MU2,...");
  command->add_option("--rotd", words.rotd, "Give RotD spectra of two components, such as RotD50")
      ->type_name("P1,P2,...");
  command->add_option("--periods", words.periods, "By default 91, from 0.01 to 10")
      ->type_name("T1,T2,...");
  command->add_option("--damping", words.damping, "The damping ratio; by default 0.05")
      ->type_name("RATIO");
  command->add_option("--scale", words.scale, "A factor on the ground motion")->type_name("FACTOR");
  command->add_option("--column", arguments.spectrum.column, "The accelerations, in a wider table")
      ->type_name("COLUMN");
  command->add_option("--input", words.input, "Which input, in a study with several")
      ->type_name("NAME");
}

void add_identify_command(CLI::App& app, Arguments& arguments, Words& words) {
  CLI::App* command = app.add_subcommand("identify", "Fit a Prandtl model to a measured loop");
  command
      ->add_option("RECORD", arguments.file, "A table. A COLUMN is a heading, or a number from 1")
      ->required()
      ->type_name("");
  LoopColumns& columns = arguments.columns;
  command->add_option("--x", columns.x, "The displacement")->required()->type_name("COLUMN");
  command->add_option("--force", columns.force, "The restoring force")
      ->required()
      ->type_name("COLUMN");
  command->add_option("--v", columns.v, "The velocity, to fit a damping")->type_name("COLUMN");
  command->add_option("--t", columns.t, "The time, to fit a damping without a velocity")
      ->type_name("COLUMN");
  add_output_option(command, words);
  add_printing_flags(command, arguments);
}

void add_plot_command(CLI::App& app, Arguments& arguments, Words& words) {
  CLI::App* command = app.add_subcommand("plot", "Draw a result, a record or saved paths");
  command->add_option("FILE", arguments.file, "A .json result, a record, or saved paths")
      ->required()
      ->type_name("");
  add_record_options(command, words);
  command
      ->add_option("-o,--output", words.output,
                   "A figure as .svg, .png or .pdf, or a report as .html")
      ->required()
      ->type_name("FIGURE");
  command->add_option("--x", arguments.axes.x, "What goes across")->type_name("NAME");
  command->add_option("--y", arguments.axes.y, "What goes up")->type_name("NAME");
  command->add_option("--x-label", arguments.axes.x_label, "The text under the axis")
      ->type_name("TEXT");
  command->add_option("--y-label", arguments.axes.y_label, "The text beside the axis")
      ->type_name("TEXT");
  command->add_option("--x-scale", arguments.axes.x_scale, "log or linear")->type_name("SCALE");
  command->add_option("--y-scale", arguments.axes.y_scale, "Likewise")->type_name("SCALE");
  command->add_option("--x-range", words.x_range, "The ends of the axis")->type_name("A,B");
  command->add_option("--y-range", words.y_range, "Likewise")->type_name("A,B");
  command->add_option("--size", words.size, "Of the figure, in inches")->type_name("WIDTH,HEIGHT");
  command
      ->add_option("--formula", arguments.axes.formulas,
                   "An expression of x to draw over the data; may be repeated")
      ->type_name("EXPRESSION")
      ->allow_extra_args(false);
}

void interpret_record(const Words& words, Arguments& arguments) {
  constexpr double most_channels = 10'000;
  SpectrumSettings& spectrum = arguments.spectrum;
  if (words.dt) {
    arguments.axes.dt = spectrum.dt = read_number("--dt", *words.dt);
    if (spectrum.dt <= 0) throw InputError("--dt: a spacing is positive. Give one such as 0.01.");
  }
  for (const std::string& item :
       words.channel ? CLI::detail::split(*words.channel, ',') : std::vector<std::string>())
    spectrum.channels.push_back(read_count("--channel", item, most_channels));
  if (arguments.command == "plot" && words.channel)
    arguments.axes.channel = read_count("--channel", *words.channel, most_channels);
  if (words.ductility) spectrum.ductility = read_numbers("--ductility", *words.ductility);
  if (words.rotd) spectrum.rotd = read_numbers("--rotd", *words.rotd);
}

// For a study these are settings like any other, so that its result holds them.
void interpret_spectrum(const Words& words, Arguments& arguments) {
  SpectrumSettings& spectrum = arguments.spectrum;
  if (words.periods) spectrum.periods = read_numbers("--periods", *words.periods);
  if (words.damping) spectrum.damping = read_number("--damping", *words.damping);
  if (words.scale) spectrum.scale = read_number("--scale", *words.scale);
  auto& settings = arguments.settings;
  if (!is_study_file(arguments.file)) {
    if (settings.empty() && !words.input) return;
    throw InputError(arguments.file +
                     ": --set, --paths, --seed and --input are for a .json study, and this is a "
                     "record. Leave them out.");
  }
  if (!spectrum.column.empty()) {
    throw InputError("--column is for a table, and this is a study. Use --input.");
  }
  if (words.dt || words.channel || words.ductility || words.rotd || spectrum.between_samples ||
      !arguments.second_file.empty()) {
    throw InputError(
        "--dt, --channel, --between-samples, --ductility, --rotd and a second file are for "
        "records, and this is a study. Leave them out. An input takes \"dt\" and \"channel\".");
  }
  if (words.periods) {
    settings.emplace_back("spectrum.periods",
                          fmt::format("[{}]", fmt::join(spectrum.periods, ",")));
  }
  if (words.damping) settings.emplace_back("spectrum.damping", fmt::format("{}", spectrum.damping));
  if (words.scale) settings.emplace_back("spectrum.scale", fmt::format("{}", spectrum.scale));
  if (words.input) settings.emplace_back("spectrum.input", *words.input);
}

void require_known_command(const CLI::App& app, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (word.starts_with('-') || std::count(names.begin(), names.end(), word) > 0) return;
  throw InputError(
      fmt::format("there is no command \"{}\". The commands are {}. See \"stiction --help\".", word,
                  fmt::join(names, ", ")));
}

// For what people try in place of an option that exists.
std::string advice_on(const std::string& word) {
  static const std::map<std::string, std::string> advice{
      {"--path", "Write --paths."},
      {"--steps", "Write --set time.steps=N."},
      {"--step", "Write --set time.step=H."},
      {"--end", "Write --set time.end=T."},
      {"--scheme", "Write --set scheme=NAME."},
      {"--levels", "Write --set converge.levels=N."},
      {"--precision", "Write --set precision=single."},
      {"--relative-error", "It belongs to \"stiction rare\"."},
      {"--tolerance", "It belongs to \"stiction estimate\"."}};
  const auto found = advice.find(word.substr(0, word.find('=')));
  return found == advice.end() ? "" : ' ' + found->second;
}

// The library would list the words that are left over backwards.
std::string complaint(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> extras = app.remaining(true);
  const std::string command =
      app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
  return fmt::format("{} See \"stiction {}--help\".",
                     extras.empty() ? error.what() + std::string(".")
                                    : fmt::format("\"{}\" is not expected here.{}", extras[0],
                                                  advice_on(extras[0])),
                     command);
}

void interpret_cluster(const Words& words, Arguments& arguments) {
  if (words.checkpoint == "") throw InputError("--checkpoint: the name is empty. Give a file.");
  arguments.checkpoint = words.checkpoint.value_or("");
  if (words.checkpoint_every) {
    arguments.checkpoint_seconds = read_duration("--checkpoint-every", *words.checkpoint_every);
  }
  if (words.max_time) arguments.max_seconds = read_duration("--max-time", *words.max_time);
  if ((words.max_time || words.checkpoint_every) && !words.checkpoint) {
    throw InputError(fmt::format("{} needs a file to keep the work in. Add --checkpoint FILE.",
                                 words.max_time ? "--max-time" : "--checkpoint-every"));
  }
  if (words.shard) arguments.shard = read_shard(*words.shard);
  if ((words.shard || words.checkpoint) && arguments.command == "spectrum" &&
      !is_study_file(arguments.file)) {
    throw InputError(arguments.file +
                     ": --shard and --checkpoint are for a .json study, and this is a record. "
                     "Leave them out.");
  }
  arguments.shards.assign(words.shards.begin(), words.shards.end());
}

void interpret(const Words& words, Arguments& arguments) {
  interpret_cluster(words, arguments);
  for (const std::string& setting : words.settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      throw InputError("--set: \"" + setting +
                       "\" has no value. Write KEY=VALUE, as in --set time.steps=512.");
    }
    arguments.settings.emplace_back(setting.substr(0, equals), setting.substr(equals + 1));
  }
  // The leading dot keeps a parameter called "paths" or "seed" out of it.
  if (words.paths) arguments.settings.emplace_back(".paths", *words.paths);
  if (words.seed) arguments.settings.emplace_back(".seed", unpadded(*words.seed));
  if (words.tolerance) {
    arguments.settings.emplace_back(
        "estimate.tolerance", fmt::format("{}", read_number("--tolerance", *words.tolerance)));
  }
  if (words.relative_error) {
    arguments.settings.emplace_back(
        "rare.relative_error",
        fmt::format("{}", read_number("--relative-error", *words.relative_error)));
  }
  interpret_record(words, arguments);
  if (arguments.command == "spectrum") interpret_spectrum(words, arguments);
  if (words.x_range) arguments.axes.x_range = read_numbers("--x-range", *words.x_range);
  if (words.y_range) arguments.axes.y_range = read_numbers("--y-range", *words.y_range);
  if (words.size) arguments.axes.size = read_numbers("--size", *words.size);
  if (words.threads) {
    arguments.threads = static_cast<unsigned>(read_count("--threads", *words.threads, 4096));
  }
  if (words.save_paths != Words().save_paths) {
    arguments.saved_paths = read_count("--save-paths", words.save_paths.first, 1e12);
    arguments.paths_file = words.save_paths.second;
  }
  if (words.output == "") throw InputError("-o: the name is empty. Give a file.");
  arguments.output = words.output;
  arguments.backend = backends.at(words.backend);
  if (!words.table.empty()) arguments.table = tables.at(words.table);
}

}  // namespace

bool is_study_file(const std::filesystem::path& file) {
  return file == "-" || CLI::detail::to_lower(file.extension()) == ".json";
}

std::variant<Arguments, std::string> parse_arguments(int count, const char* const* words) {
  Arguments arguments;
  Words typed;
  CLI::App app(
      "Monte Carlo ensembles of nonsmooth and constrained stochastic differential equations.",
      "stiction");
  app.set_version_flag("--version", "stiction " + std::string(version()));
  app.require_subcommand(0, 1);
  app.footer(
      "To begin:  stiction example coulomb-oscillator > study.json && stiction run study.json");
  const auto add_paths_command = [&](const std::string& name, const std::string& about) {
    CLI::App* command = add_study_command(app, name, about, arguments, typed);
    return add_cluster_options(add_result_options(command, typed), typed);
  };
  CLI::App* run = add_paths_command("run", "Ensemble statistics");
  add_paths_command("converge", "Strong and weak errors, and their orders");
  for (CLI::App* command :
       {run, add_paths_command("temperature", "Does each scheme hold the bath's temperature?")}) {
    command
        ->add_option("--save-paths", typed.save_paths,
                     "Write the first N paths at the output times, as .csv or .npy")
        ->type_name("N FILE");
  }
  add_paths_command("estimate", "Multilevel Monte Carlo, to a given error")
      ->add_option("--tolerance", typed.tolerance, "The root-mean-square error to reach")
      ->type_name("E");
  add_paths_command("rare", "The probability or the rate of a rare event")
      ->add_option("--relative-error", typed.relative_error,
                   "The error to reach, as a share of the answer")
      ->type_name("E");
  add_spectrum_options(add_paths_command("spectrum", "The response spectrum of a ground motion"),
                       arguments, typed);
  add_identify_command(app, arguments, typed);
  add_plot_command(app, arguments, typed);
  add_study_command(app, "check", "Validate a study, and print the model as understood", arguments,
                    typed);
  add_compile_options(add_study_command(app, "compile", "Fill the cache of kernels ahead of a job",
                                        arguments, typed),
                      arguments);
  add_merge_command(app, arguments, typed);
  CLI::App* example = app.add_subcommand("example", "List the examples, or print one");
  example->add_option("NAME", arguments.example)->type_name("");
  for (CLI::App* command : {example, app.add_subcommand("devices", "List the CPU and the GPUs")}) {
    command->add_flag("--json", arguments.json, "Print JSON");
  }
  if (count > 1 && words[1] == std::string("help")) {
    if (count > 2) require_known_command(app, words[2]);
    return count > 2 && words[2][0] != '-' ? app.get_subcommand(words[2])->help("stiction")
                                           : app.help();
  }
  if (count > 1) require_known_command(app, words[1]);
  try {
    app.parse(count, words);
  } catch (const CLI::CallForVersion& request) {
    return request.what() + std::string("\n");
  } catch (const CLI::Success&) {
    return app.help();
  } catch (const CLI::ParseError& error) {
    throw InputError(complaint(app, error));
  }
  if (app.get_subcommands().empty()) throw InputError("no command is given.\n\n" + app.help());
  arguments.command = app.get_subcommands()[0]->get_name();
  interpret(typed, arguments);
  return arguments;
}

}  // namespace stiction::cli
