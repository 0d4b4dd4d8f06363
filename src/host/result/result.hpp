// The result of a command. JSON, CSV, text, arrays and figures are views of it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/model/sweep.hpp"
#include "host/result/fields.hpp"
#include "host/result/json.hpp"
#include "stiction/types.hpp"

namespace stiction::result {

// What is found at one sweep point. Each command derives its own.
struct Entry {
  Entry() = default;
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
  virtual ~Entry() = default;

  virtual void describe(Fields& fields) = 0;

  // Whether every verdict that it has is the good one.
  [[nodiscard]] virtual bool is_sound() const { return true; }

  std::int64_t paths = 0;
  std::int64_t failed = 0;
  std::int64_t stopped = 0;
  std::optional<std::int64_t> fallbacks;  // under constraints

 protected:
  void describe_paths(Fields& fields);
};

using Entries = std::vector<std::unique_ptr<Entry>>;

// The values of a swept key, as the study gives them.
struct Coordinate {
  std::string key;
  std::string dimension;  // along which they lie
  std::vector<Json> values = {};
  std::size_t stride = 1;  // entries from one value to the next
  std::string zip = {};    // as in its axis

  [[nodiscard]] const Json& at(std::size_t entry) const {
    return values[entry / stride % values.size()];
  }
};

std::vector<Coordinate> coordinates_of(const model::Sweep& sweep);

struct Seconds {
  std::optional<double> compile = {};
  std::optional<double> integrate = {};
  std::optional<double> read = {};
  std::optional<double> analyse = {};

  void describe(Fields& fields);
};

struct Execution {
  std::string backend = "cpu";
  std::optional<std::string> device = {};
  std::int64_t threads = 1;
  Seconds seconds = {};
  std::optional<std::int64_t> ranks = {};
  std::optional<double> resumed = {};
  std::optional<std::int64_t> shards = {};

  void describe(Fields& fields);
};

struct InputFile {
  std::string name = {};  // as the study gives it
  std::string hash = {};
  std::string path = {};

  void describe(Fields& fields);
};

struct ShardSums {
  std::int64_t index = 0;
  std::int64_t count = 1;
  std::string state = {};  // a checkpoint, in hexadecimal

  void describe(Fields& fields);
};

// A fit along the intensity, at one setting of the other swept keys.
struct FragilityCurve {
  Json point = Json::object();
  std::vector<std::int64_t> entries = {};  // which it fits
  stats::Estimate median = {};
  stats::Estimate dispersion = {};
  // From the spread between pooled records of several paths each.
  std::optional<double> median_record_stderr = {};
  std::optional<double> dispersion_record_stderr = {};

  // All but the point.
  void describe(Fields& fields);
};

struct Result {
  std::string command = {};
  std::string version = {};

  // What was asked. One of the two is null.
  Json study = {};   // with its defaults filled in
  Json record = {};  // the file, its hash and the settings

  std::vector<Coordinate> coordinates = {};
  Entries entries = {};
  std::vector<FragilityCurve> fragility = {};
  std::vector<Diagnostic> diagnostics = {};

  Execution execution = {};
  std::vector<InputFile> input_files = {};
  std::optional<ShardSums> shard = {};

  // `Own` is the command's type of entry.
  template <class Own>
  [[nodiscard]] const Own& at(std::size_t entry) const {
    return dynamic_cast<const Own&>(*entries.at(entry));
  }

  [[nodiscard]] std::int64_t failed_paths() const;

  // The last three members.
  void describe_provenance(Fields& fields);
};

}  // namespace stiction::result
