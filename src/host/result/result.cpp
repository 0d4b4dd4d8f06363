#include "host/result/result.hpp"

#include <cmath>
#include <utility>

namespace stiction::result {

void Entry::describe_paths(Fields& fields) {
  fields.field("paths", paths);
  fields.field("failed", failed);
  fields.field("stopped", stopped);
  fields.field("fallbacks", fallbacks);
}

std::vector<Coordinate> coordinates_of(const model::Sweep& sweep) {
  std::vector<Coordinate> all;
  std::size_t stride = sweep.entries();
  for (const model::Axis& axis : sweep.axes()) {
    if (axis.is_pooled) continue;
    if (!axis.follows_another()) stride /= axis.size();
    Coordinate own{axis.key, axis.dimension(), {}, stride, axis.zip};
    for (const std::string& choice : axis.choices) own.values.push_back(Json::parse(choice));
    for (const double value : axis.values) {
      own.values.push_back(axis.key == "steps" ? Json(std::llround(value)) : figure(value));
    }
    all.push_back(std::move(own));
    if (axis.scales.empty()) continue;
    all.push_back({axis.key + ".scale", axis.dimension(), {}, stride, axis.zip});
    for (const std::string& scale : axis.scales) all.back().values.push_back(Json::parse(scale));
  }
  return all;
}

void Seconds::describe(Fields& fields) {
  fields.field("compile", compile);
  fields.field("integrate", integrate);
  fields.field("read", read);
  fields.field("analyse", analyse);
}

void Execution::describe(Fields& fields) {
  fields.field("backend", backend);
  fields.field("device", device);
  fields.field("threads", threads);
  fields.field("seconds", seconds);
  fields.field("ranks", ranks);
  fields.field("resumed", resumed);
  fields.field("shards", shards);
}

void InputFile::describe(Fields& fields) {
  fields.field("hash", hash);
  fields.field("path", path);
}

void ShardSums::describe(Fields& fields) {
  fields.field("index", index);
  fields.field("count", count);
  fields.field("state", state);
}

void FragilityCurve::describe(Fields& fields) {
  fields.field("median", median.value);
  fields.field("median_stderr", median.standard_error);
  fields.field("dispersion", dispersion.value);
  fields.field("dispersion_stderr", dispersion.standard_error);
  fields.field("median_record_stderr", median_record_stderr);
  fields.field("dispersion_record_stderr", dispersion_record_stderr);
  fields.field("entries", "entry", entries);
}

std::int64_t Result::failed_paths() const {
  std::int64_t failed = 0;
  for (const auto& entry : entries) failed += entry->failed;
  return failed;
}

void Result::describe_provenance(Fields& fields) {
  fields.field("execution", execution);
  if (fields.has("input_files", !input_files.empty())) fields.by_name("input_files", input_files);
  fields.field("shard", shard);
}

}  // namespace stiction::result
