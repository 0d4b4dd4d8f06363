// stiction's library: a study in, a result out. The command line uses nothing else.
//
// Functions throw the exceptions of stiction/error.hpp. Separate calls may run on separate threads.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stiction/error.hpp"
#include "stiction/types.hpp"

#pragma GCC visibility push(default)
namespace stiction {

std::string_view version();

struct [[gnu::visibility("hidden")]] Internals;

// A study file, or the study inside a result file. Its meaning is checked when it is used.
class Study {
 public:
  // The path "-" is standard input.
  static Study from_file(const std::filesystem::path& path);

  // `name` stands for the file's name in messages.
  static Study from_json(std::string_view text, const std::string& name = "study");

  // `key` is a parameter's name or a dotted key, and `value` is JSON or plain text.
  Study& set(const std::string& key, const std::string& value);

  // Makes `record` the samples of the input `name`, in place of any file or filter. It keeps its
  // scale. They become part of the study, which is refused if it has no use for a new input.
  Study& set_record(const std::string& name, const TimeSeries& record);

  // With all that has been set, and without comments. A file's records get absolute paths.
  [[nodiscard]] std::string json() const;

 private:
  friend struct Internals;
  struct [[gnu::visibility("hidden")]] Data;

  explicit Study(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  std::shared_ptr<const Data> data_;
};

// Calls `work` with the Options::ranks to use, which is null for a lone process. Every rank must
// make the same calls with it. Only the rank that leads gets results, and every rank's errors are
// thrown there. A process may call this once.
void on_ranks(const std::function<void(Ranks* ranks, bool leads)>& work);

// Keeps kernels loaded from one call to the next, so that a model which has run before starts no
// process and reads no file. Copies share their kernels, and several threads may use one at once.
class Context {
 public:
  Context();

  // How many are loaded. Past 256, the one that was used longest ago is dropped.
  [[nodiscard]] std::size_t kernels() const;

 private:
  friend struct Internals;
  struct [[gnu::visibility("hidden")]] Data;

  std::shared_ptr<Data> data_;
};

struct Options {
  Backend backend = Backend::Auto;
  unsigned threads = 0;  // on the CPU; 0 is one for each core

  // Called on the caller's thread, about ten times a second, with the fraction done.
  std::function<void(double)> on_progress = {};

  // Called as each warning arises, never twice at once. The result keeps them all too.
  std::function<void(const std::string&)> on_warning = {};

  // Setting this, from any thread or a signal handler, makes the call throw Interrupted.
  const std::atomic<bool>* interrupt = nullptr;

  // A run resumes from this file, and writes it at intervals, at its end, and before it throws
  // Stopped.
  std::filesystem::path checkpoint = {};
  double checkpoint_seconds = 0;  // the interval; 0 is automatic
  std::optional<std::chrono::steady_clock::time_point> deadline = {};

  std::optional<Shard> shard = {};
  Ranks* ranks = nullptr;

  // As on_warning, with the warning's code and what it is about.
  std::function<void(const Diagnostic&)> on_diagnostic = {};

  std::optional<Context> context = {};

  // False turns the audit off, as the study's own "audit": false does.
  bool audit = true;
};

class Result {
 public:
  // Reads what json() or save() gave, in this or an earlier version.
  static Result from_json(std::string_view text, const std::string& name = "result");
  static Result from_file(const std::filesystem::path& path);

  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string csv(Table table = Table::Default) const;

  // The tables that the command line prints.
  [[nodiscard]] std::string text() const;

  // A figure by its JSON Pointer, such as "/results/0/observables/x/mean". One that is null gives
  // nothing.
  [[nodiscard]] std::optional<double> number(const std::string& pointer) const;

  // One field of every entry of "results", such as "observables/x/mean". Its dimensions are the
  // swept keys, and then those of the field's own lists, such as "t" or "level". Where sweep points
  // differ in their lists or fields, the gaps are NaN. "point/KEY" holds the values of a swept key.
  [[nodiscard]] Array array(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> array_names() const;

  [[nodiscard]] std::uint64_t failed_paths() const;

  // Whether every verdict is "sound", every temperature "holds", and a tolerance is reached.
  [[nodiscard]] bool is_sound() const;

  [[nodiscard]] std::vector<Diagnostic> diagnostics() const;

  // Their messages.
  [[nodiscard]] std::vector<std::string> warnings() const;

  // As .json or .csv, atomically.
  void save(const std::filesystem::path& path, Table table = Table::Default) const;

 private:
  friend struct Internals;
  struct [[gnu::visibility("hidden")]] Data;

  explicit Result(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  std::shared_ptr<const Data> data_;
};

// The commands that run a study, by their names.
std::vector<Command> study_commands();
std::string_view command_name(Command command);

// One of the six functions below.
Result perform(Command command, const Study& study, const Options& options = {});

Result run(const Study& study, const Options& options = {});
Result converge(const Study& study, const Options& options = {});
Result temperature(const Study& study, const Options& options = {});

// Multilevel Monte Carlo, to the study's "estimate.tolerance".
Result estimate(const Study& study, const Options& options = {});

// The probability or the rate of the study's "rare.target", by a weighted ensemble.
Result rare(const Study& study, const Options& options = {});

// The mean response spectrum of the study's filtered input, as its "spectrum" asks.
Result spectrum(const Study& study, const Options& options = {});

// The result of the whole run, from the .json results of all its shards.
Result merge(const std::vector<std::filesystem::path>& shards, const Options& options = {});

// The response spectrum of a record. For SpectrumSettings::rotd, choose two of its channels or
// columns.
Result record_spectrum(const std::filesystem::path& record, const SpectrumSettings& settings = {},
                       const Options& options = {});

// The Prandtl model that fits a table of displacements and forces.
Result identify(const std::filesystem::path& record, const LoopColumns& columns,
                const Options& options = {});

// The same two, of samples in memory.
Result response_spectrum(const TimeSeries& ground, const SpectrumSettings& settings = {},
                         const Options& options = {});
Result identify_loop(MeasuredLoop loop, const Options& options = {});

// SpectrumSettings::rotd of two horizontal components, in two files or in memory.
Result rotd_spectrum(const std::filesystem::path& first, const std::filesystem::path& second,
                     const SpectrumSettings& settings, const Options& options = {});
Result rotd_response_spectrum(const TimeSeries& first, const TimeSeries& second,
                              const SpectrumSettings& settings, const Options& options = {});

// Draws a result, a record or saved paths as .svg, .png or .pdf, or writes an .html report.
void plot(const std::filesystem::path& file, const std::filesystem::path& figure,
          const PlotAxes& axes = {}, const Options& options = {});

// The same, of a result in memory.
void plot_result(const Result& result, const std::filesystem::path& figure,
                 const PlotAxes& axes = {}, const Options& options = {});

// What that would draw as an image, as JSON for another plotting library. See docs/library.md.
std::string figure_data(const Result& result, const PlotAxes& axes = {},
                        const Options& options = {});

// Throws now what Result::save would throw after a long run, or with no `path` Result::csv.
void require_savable(const Study& study, Command command, const std::filesystem::path& path,
                     Table table = Table::Default);

// Writes the first `count` paths of run(study) at the output times, as .csv or .npy, atomically.
void save_paths(const Study& study, std::uint64_t count, const std::filesystem::path& path,
                const Options& options = {});

// The same paths, in memory.
Paths sample_paths(const Study& study, std::uint64_t count, const Options& options = {});

// Validates the study, and gives the model as understood. Of the options it uses only those that
// take warnings.
Report check(const Study& study, const Options& options = {});

// Fills the cache for a target such as x86-64-v3 or sm_90, or with "" for Options::backend here. No
// `commands` means all that the study fits.
Report compile(const Study& study, const std::string& target = {},
               const std::vector<Command>& commands = {}, const Options& options = {});

Report devices();

// The examples' names, each with one line about it.
Report examples();

// An example's study file.
std::string example(const std::string& name);

}  // namespace stiction
#pragma GCC visibility pop
