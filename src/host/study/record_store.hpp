// The samples of a study's records, which all its variants share.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/expr/signal.hpp"
#include "host/study/field.hpp"
#include "stiction/types.hpp"

namespace stiction::study {

// A record's file, as read.
struct LoadedRecord {
  std::shared_ptr<const expr::Signal> signal;
  std::string path;
  std::string hash;
  std::vector<Diagnostic> diagnostics;
  bool is_in_g = false;
};

// `column` may be empty. Throws InputError.
using RecordLoader =
    std::function<LoadedRecord(const std::string& file, const std::string& column)>;

struct InputFile {
  std::string file;  // as the study names it
  std::string path;
  std::string hash;
};

// Its functions throw InputError.
class RecordStore {
 public:
  explicit RecordStore(RecordLoader load) : load_(std::move(load)) {}

  LoadedRecord from_file(const Field& file, const std::optional<Field>& column);
  std::shared_ptr<const expr::Signal> from_lists(const Field& input);

  // Those that have been read, by name.
  [[nodiscard]] std::vector<InputFile> files() const;

 private:
  RecordLoader load_;
  std::map<std::string, InputFile> files_;
  std::map<std::string, std::shared_ptr<const expr::Signal>> listed_;  // by the input's key
};

// The samples of an input with "values", and either "t" or "dt".
TimeSeries read_series(const Field& input);

}  // namespace stiction::study
