#include "host/study/record_store.hpp"

#include <fmt/core.h>

#include "host/records/record.hpp"

namespace stiction::study {
namespace {

[[noreturn]] void blame_file(const Field& file, const InputError& error) {
  Place place = file.place();
  place.line = error.place().line;
  throw InputError(place, error.what());
}

}  // namespace

LoadedRecord RecordStore::from_file(const Field& file, const records::Selection& selection) {
  const std::string& name = file.text();
  try {
    LoadedRecord record = load_.record(name, selection);
    files_[name] = {name, record.path, record.hash};
    return record;
  } catch (const InputError& error) {
    blame_file(file, error);
  }
}

std::shared_ptr<const records::SquareMatrix> RecordStore::matrix_from_file(const Field& file) {
  const std::string& name = file.text();
  try {
    const LoadedMatrix loaded = load_.matrix(name);
    files_[name] = {name, loaded.path, loaded.hash};
    return loaded.matrix;
  } catch (const InputError& error) {
    blame_file(file, error);
  }
}

std::shared_ptr<const expr::Signal> RecordStore::from_lists(const Field& input) {
  std::shared_ptr<const expr::Signal>& signal = listed_[input.path()];
  if (!signal) {
    TimeSeries series = read_series(input);
    signal =
        std::make_shared<const expr::Signal>(std::move(series.times), std::move(series.values));
  }
  return signal;
}

std::vector<InputFile> RecordStore::files() const {
  std::vector<InputFile> all;
  for (const auto& file : files_) all.push_back(file.second);
  return all;
}

TimeSeries read_series(const Field& input) {
  TimeSeries series{{}, input.at("values").numbers()};
  const auto times = input.find("t");
  const auto spacing = input.find("dt");
  if (times.has_value() == spacing.has_value()) {
    input.fail(
        R"(give the times of the "values" in one way: as the list "t", or by their spacing "dt".)");
  }
  if (times) {
    series.times = times->numbers();
  } else if (spacing) {
    const double step = spacing->number();
    if (!(step > 0))
      spacing->fail(fmt::format("a spacing of {} is not possible. Give a positive one.", step));
    for (std::size_t i = 0; i < series.values.size(); ++i)
      series.times.push_back(static_cast<double>(i) * step);
  }
  records::require_sound_series(series, input.place());
  return series;
}

}  // namespace stiction::study
