// Reading a signal against time, from a PEER file or a table.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "stiction/error.hpp"
#include "stiction/types.hpp"

namespace stiction::records {

struct Record {
  enum class Quantity { Unstated, Acceleration, Velocity, Displacement };

  std::vector<double> times;  // rising, and at least two
  std::vector<double> values;
  Quantity quantity = Quantity::Unstated;
  std::string hash;  // of the file's bytes
  std::vector<Diagnostic> diagnostics;
  std::size_t quantity_line = 0;  // which states the quantity; 0 if none does
  bool is_in_g = false;

  [[nodiscard]] bool may_be_acceleration() const {
    return quantity == Quantity::Unstated || quantity == Quantity::Acceleration;
  }
};

// `column` picks the values from a table of more than two columns: a heading, or a number from 1.
// Throws InputError.
Record read_record(const std::filesystem::path& file, const std::string& column = "");

// The same, from a file's bytes. `name` stands for it in messages, and its extension counts.
Record parse_record(std::string_view bytes, const std::string& name,
                    const std::string& column = "");

// Throws InputError at `place` unless there are two samples or more, all finite, at rising times.
void require_sound_series(const TimeSeries& series, const Place& place);

// Throws InputError if the file's header or name says that it holds anything else.
void require_acceleration(const Record& record, const std::filesystem::path& file);

}  // namespace stiction::records
