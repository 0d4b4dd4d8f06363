// Whether the commas in a file's numbers can be trusted to be decimal commas.
#pragma once

#include <fmt/core.h>

#include <optional>
#include <string_view>

#include "host/records/lines.hpp"
#include "host/records/numbers.hpp"
#include "host/support/text.hpp"

namespace stiction::records {

// A comma in a number is a decimal comma, unless the file gives reason to doubt it. The methods
// throw InputError.
class DecimalMarks {
 public:
  void note(std::string_view cell, const Lines& lines) {
    if (cell.find(',') != std::string_view::npos) {
      if (!comma_) comma_ = {cell, lines};
      is_comma_decimal_ = is_comma_decimal_ || !may_group_thousands(cell);
    } else if (!point_ && cell.find('.') != std::string_view::npos) {
      point_ = {cell, lines};
    }
    if (comma_ && point_) {
      throw InputError(
          lines.place(),
          fmt::format(
              "{} on line {} has a comma and {} on line {} has a point, so the decimal mark is "
              "ambiguous. Save the table with one decimal mark, and none for thousands.",
              quote(comma_->cell), comma_->lines.number(), quote(point_->cell),
              point_->lines.number()));
    }
  }

  void require_certain(char separator) const {
    if (!comma_ || is_comma_decimal_ || separator == ';') return;
    throw InputError(
        comma_->lines.place(),
        fmt::format("{} is ambiguous, as its comma may mark decimals or thousands. Save the table "
                    "with decimal points, and no mark for thousands.",
                    quote(comma_->cell)));
  }

 private:
  struct Seen {
    std::string_view cell;
    Lines lines;
  };

  std::optional<Seen> comma_;
  std::optional<Seen> point_;
  bool is_comma_decimal_ = false;
};

}  // namespace stiction::records
