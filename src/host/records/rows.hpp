// Rows of numbers with no columns to choose from: a record's values alone, or a matrix.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "host/records/lines.hpp"

namespace stiction::records {

class NumberRows {
 public:
  enum class Shape { Any, Square };

  // It judges from the first rows whether commas part the numbers, or mark their decimals.
  explicit NumberRows(const Lines& start, Shape shape = Shape::Any);

  // Just before the first row, and at the last line of text above that.
  [[nodiscard]] const Lines& body() const { return body_; }
  [[nodiscard]] const std::optional<Lines>& heading() const { return heading_; }

  // The first rows, up to a line that is not one.
  [[nodiscard]] std::vector<std::vector<double>> sample(std::size_t most) const;

  struct All {
    std::vector<double> values;
    std::size_t width = 0;  // of every row but the last, which may be shorter
    std::size_t last_line = 0;
  };

  // Throws InputError.
  [[nodiscard]] All read() const;

  // Of the line, without quotes.
  [[nodiscard]] Cells words(std::string_view line) const;

 private:
  // Gives the first word that is no number.
  std::optional<std::string_view> append(std::string_view line, std::vector<double>& values) const;

  Lines body_;
  std::optional<Lines> heading_;
  bool has_decimal_commas_ = false;
};

}  // namespace stiction::records
