#include "host/study/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <set>

#include "host/checks/forcing.hpp"
#include "host/checks/variants.hpp"
#include "host/study/pooling.hpp"
#include "host/study/sweep.hpp"
#include "host/study/variant.hpp"
#include "host/support/limits.hpp"
#include "host/support/place.hpp"
#include "host/support/text.hpp"
#include "kernels/statistics/moments.hpp"

namespace stiction::study {

using namespace model;

namespace {

constexpr std::uint64_t default_paths = 10'000;

// Any but the Gaussian source is refused if there is a reason `why_not`.
Increments read_increments(const Field& given, std::string_view why_not) {
  std::vector<std::string> names;
  for (const NoiseSource& source : noise_sources()) names.emplace_back(source.name);
  const NoiseSource& source = noise_sources()[given.choice(names)];
  if (source.increments != Increments::Gaussian && !why_not.empty()) {
    given.fail(fmt::format(R"({} increments are for "run" and "temperature". {} Use "gaussian".)",
                           source.name, why_not));
  }
  return source.increments;
}

void read_sampling(Study& study, const Reading& reading) {
  constexpr std::size_t default_replicates = 16;
  const auto sampling = study.source.find("sampling");
  const auto replicates = study.source.find("replicates");
  const std::size_t count =
      replicates ? replicates->count(2, kernel::most_replicates) : default_replicates;
  if (!sampling || sampling->choice({"random", "sobol"}) == 0) {
    if (!replicates) return;
    return study.diagnostics.warn(
        "unused-setting",
        located(replicates->place(), R"(only "sampling": "sobol" has replicates.)"));
  }
  if (!reading.why_not_matched.empty())
    sampling->fail(R"(Sobol points are for "run" and "temperature". Use "random".)");
  if (study.increments != Increments::Gaussian)
    sampling->fail(
        R"(Sobol points split sums of Gaussian increments, so they cannot be matched. Remove one of the two.)");
  study.replicates = count;
}

// Lists of one length are mostly the components of the same earthquakes.
void warn_of_crossed_records(const Study& study) {
  if (const auto zip = study.source.find("zip"); zip && zip->items().empty()) return;
  std::map<std::size_t, const Axis*> by_length;
  for (const Axis& axis : study.sweep.axes()) {
    if (axis.kind != Axis::Kind::Record || axis.size() < 2) continue;
    const Axis& first = *by_length.try_emplace(axis.size(), &axis).first->second;
    if (first.dimension() == axis.dimension()) continue;
    study.diagnostics.warn(
        "crossed-records",
        located(axis.place,
                fmt::format(R"(each record of {1} is run with every one of {0}. To pair them as )"
                            R"(components, add "zip": [[{0}, {1}]]. To cross them, add "zip": [].)",
                            quote(first.key), quote(axis.key))));
  }
}

BuiltVariant build_at(const Study& study, const Reading& reading, RecordStore& records,
                      std::size_t point) try {
  return build_variant(study, reading, records, point);
} catch (const InputError& error) {
  if (point == 0) throw;
  throw InputError(error.place(), error.cause() + study.where(point));
}

// One for each group of points that differ only in run-time values. It gives none, to be tried
// again, if it has found more `structural` parameters than were known.
std::vector<BuiltVariant> group_points(const Study& study, const Reading& reading,
                                       RecordStore& records, std::set<std::string>& structural) {
  const Field place = study.source.find("sweep").value_or(study.source);
  const std::size_t known = structural.size();
  std::vector<const Axis*> axes;
  for (const Axis& axis : study.sweep.axes()) {
    if (axis.kind == Axis::Kind::Parameter && !structural.contains(axis.key)) continue;
    if (axes.empty() || axes.back()->dimension() != axis.dimension()) axes.push_back(&axis);
  }
  std::size_t combinations = 1;
  for (const Axis* axis : axes) combinations *= axis->size();
  if (combinations > limits::variants) {
    place.fail(
        fmt::format("{} sweep points differ in their grid, scheme or model structure, and the "
                    "limit is {}. Sweep fewer of those values.",
                    combinations, limits::variants));
  }
  std::vector<BuiltVariant> all;
  for (std::size_t point = 0; point < study.sweep.size(); ++point) {
    std::size_t index = 0;
    for (const Axis* axis : axes) index = index * axis->size() + axis->position(point);
    if (index == all.size()) {
      all.push_back(build_at(study, reading, records, point));
      structural.merge(all.back().structural_parameters);
      if (structural.size() > known) return {};
      if (combinations * all.back().size > limits::variant_nodes) {
        place.fail(fmt::format(
            "{} sweep points differ in their grid, scheme or model structure, which for a model of "
            "this size is past the limit of {} operations in all. Sweep fewer of those values.",
            combinations, limits::variant_nodes));
      }
    }
    all[index].variant.points.push_back(point);
  }
  return all;
}

// A warning has a point if only one of several entries of the results draws it.
void add_warnings(const Study& study, const std::vector<BuiltVariant>& all) {
  std::map<std::string, std::set<std::size_t>> entries;  // at most two, by the message
  for (const BuiltVariant& built : all) {
    for (const Diagnostic& warning : built.warnings) {
      std::set<std::size_t>& own = entries[warning.message];
      for (const std::size_t point : built.variant.points) {
        if (own.size() < 2) own.insert(study.sweep.entry_of(point));
      }
    }
  }
  for (const BuiltVariant& built : all) {
    for (Diagnostic warning : built.warnings) {
      const std::set<std::size_t>& own = entries[warning.message];
      if (own.size() == 1 && study.sweep.entries() > 1) warning.point = *own.begin();
      study.diagnostics.add(std::move(warning));
    }
  }
}

void read_variants(Study& study, const Reading& reading, const FileLoader& loader) {
  RecordStore records(loader);
  std::set<std::string> structural;
  std::vector<BuiltVariant> all;
  while (all.empty()) all = group_points(study, reading, records, structural);
  add_warnings(study, all);
  for (BuiltVariant& built : all) study.variants.push_back(std::move(built.variant));
  study.input_files = records.files();
}

}  // namespace

std::vector<std::string> study_keys(std::span<const Section> sections) {
  std::vector<std::string> keys{"model",      "time",     "paths",         "seed",  "precision",
                                "increments", "scheme",   "observe",       "stop",  "sweep",
                                "noise",      "pool",     "sensitivities", "zip",   "audit",
                                "bridge",     "sampling", "replicates",    "derive"};
  for (const Section& section : sections) keys.push_back(section.key);
  keys.emplace_back("$schema");
  return keys;
}

Study read_study(const Field& root, const Reading& reading, std::span<const Section> sections,
                 const FileLoader& loader) try {
  for (const char* key : {"parameters", "define", "equations", "initial", "laws", "constraints",
                          "inputs", "events"}) {
    if (const auto stray = root.find(key)) {
      stray->fail(
          fmt::format(R"(unknown key "{0}". It belongs inside "model", as model.{0}.)", key));
    }
  }
  root.allow_only(study_keys(sections));
  for (const Section& section : sections) {
    if (const auto settings = root.find(section.key)) settings->allow_only(section.settings);
  }
  Study study{{read_sweep(root)}, root};
  warn_of_crossed_records(study);
  if (reading.check_settings != nullptr) reading.check_settings(study);
  if (const auto seed = root.find("seed")) {
    study.seed = seed->count(0, std::numeric_limits<std::uint64_t>::max());
  }
  if (const auto precision = root.find("precision")) {
    study.precision = static_cast<Precision>(precision->choice({"double", "single"}));
  }
  if (const auto increments = root.find("increments")) {
    study.increments = read_increments(*increments, reading.why_not_matched);
  }
  read_sampling(study, reading);
  if (const auto bridge = root.find("bridge")) study.has_bridge = bridge->flag();
  if (const auto noise = root.find("noise")) {
    study.independent_noise = noise->choice({"shared", "independent"}) == 1;
  }
  if (const auto audit = root.find("audit")) study.is_audited = audit->flag();
  const auto sensitivities = root.find("sensitivities");
  if (sensitivities && reading.sensitivities == Reading::Sensitivities::WarnedOf) {
    study.diagnostics.warn("unused-setting",
                           located(sensitivities->place(), "only \"run\" gives sensitivities."));
  }
  read_variants(study, reading, loader);
  match_pooled_variants(study, reading.pools_need_one_grid);
  const bool is_random =
      std::any_of(study.variants.begin(), study.variants.end(),
                  [](const Variant& variant) { return variant.model.is_random(); });
  const auto paths = root.find("paths");
  // A replicate has up to 2^32 points, and is best at a power of two.
  const bool is_sobol = study.replicates > 0;
  const std::uint64_t most =
      is_sobol ? std::min<std::uint64_t>(limits::paths, study.replicates << 32U) : limits::paths;
  const std::uint64_t usual =
      is_sobol ? study.replicates * std::bit_ceil(default_paths / study.replicates) : default_paths;
  study.paths = paths ? paths->count(1, most) : is_random ? usual : 1;
  checks::check_variants(study, root.place(), !reading.chooses_steps, study.diagnostics);
  checks::check_forcing(study, root.place(), !reading.chooses_steps, study.diagnostics);
  return study;
} catch (const expr::GraphTooLarge&) {
  refuse_large_graph(root);
}

}  // namespace stiction::study
