// The samples of a study's records and the matrices of its files, which all its variants share.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/expr/signal.hpp"
#include "host/records/matrix.hpp"
#include "host/records/record.hpp"
#include "host/study/field.hpp"
#include "stiction/types.hpp"

namespace stiction::study {

// A record's file, as read.
struct LoadedRecord {
  std::shared_ptr<const expr::Signal> signal;
  std::string path;
  std::string hash;
  std::vector<Diagnostic> diagnostics;
  std::string unit = {};
};

struct LoadedMatrix {
  std::shared_ptr<const records::SquareMatrix> matrix;
  std::string path;
  std::string hash;
};

// They take a file as the study names it, and throw InputError.
struct FileLoader {
  std::function<LoadedRecord(const std::string& file, const records::Selection& selection)> record;
  std::function<LoadedMatrix(const std::string& file)> matrix = {};
};

struct InputFile {
  std::string file;  // as the study names it
  std::string path;
  std::string hash;
};

// Its functions throw InputError.
class RecordStore {
 public:
  explicit RecordStore(FileLoader load) : load_(std::move(load)) {}

  LoadedRecord from_file(const Field& file, const records::Selection& selection);
  std::shared_ptr<const records::SquareMatrix> matrix_from_file(const Field& file);
  std::shared_ptr<const expr::Signal> from_lists(const Field& input);

  // The first file of the input that has declared a unit, and that unit. It may be this one.
  const std::pair<std::string, std::string>& first_unit(const std::string& input,
                                                        const std::string& file,
                                                        const std::string& unit) {
    return units_.try_emplace(input, file, unit).first->second;
  }

  // Those that have been read, by name.
  [[nodiscard]] std::vector<InputFile> files() const;

 private:
  FileLoader load_;
  std::map<std::string, InputFile> files_;
  std::map<std::string, std::pair<std::string, std::string>> units_;
  std::map<std::string, std::shared_ptr<const expr::Signal>> listed_;  // by the input's key
};

// The samples of an input with "values", and either "t" or "dt".
TimeSeries read_series(const Field& input);

}  // namespace stiction::study
