// Reading a signal against time, from a strong-motion file or a plain one.
#pragma once

#include <compare>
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

  std::vector<double> times = {};  // rising, and at least two
  std::vector<double> values = {};
  Quantity quantity = Quantity::Unstated;
  std::string hash = {};  // of the file's bytes
  std::vector<Diagnostic> diagnostics = {};
  std::size_t quantity_line = 0;  // which states the quantity; 0 if none does
  std::string unit = {};          // of acceleration, such as g or cm/s^2, if the file declares one
  bool has_own_times = false;     // in a column of a table
  bool is_vertical = false;       // as far as a channel's label tells

  [[nodiscard]] bool may_be_acceleration() const {
    return quantity == Quantity::Unstated || quantity == Quantity::Acceleration;
  }
};

// What the user says of a file. What is not given is empty, or 0.
struct Selection {
  std::string column = {};  // a heading, or a number from 1
  std::size_t channel = 0;  // from 1
  double dt = 0;

  auto operator<=>(const Selection&) const = default;
};

// Throws InputError.
Record read_record(const std::filesystem::path& file, const Selection& selection = {});

// The same, from a file's bytes. `name` stands for it in messages, and its extension counts.
Record parse_record(std::string_view bytes, const std::string& name,
                    const Selection& selection = {});

// From time 0. Throws InputError at `place` if they overflow.
std::vector<double> even_times(std::size_t count, double step, const Place& place);

// Throws InputError at `place` unless there are two samples or more, all finite, at rising times.
void require_sound_series(const TimeSeries& series, const Place& place);

// Throws InputError if the file's header or name says that it holds anything else.
void require_acceleration(const Record& record, const std::filesystem::path& file);

}  // namespace stiction::records
