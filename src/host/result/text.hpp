// What every command's text has: the sweep's columns, and the closing lines.
#pragma once

#include <string>

#include "host/result/result.hpp"
#include "host/result/text_table.hpp"

namespace stiction::result {

// The entries that a terminal is given.
class ShownPoints {
 public:
  explicit ShownPoints(const Result& result, std::size_t most = 200);

  [[nodiscard]] std::size_t size() const { return size_; }

  template <class Own>
  [[nodiscard]] const Own& at(std::size_t entry) const {
    return result_.at<Own>(entry);
  }

  // The swept keys, or their values, and then `own`.
  [[nodiscard]] Row headings(const Row& own) const;
  [[nodiscard]] Row cells(std::size_t entry, const Row& own) const;

  // Nothing, unless some are not shown.
  [[nodiscard]] std::string note_of_omitted() const;

  // That, what else a reader should know about the paths, and where and how fast they ran.
  [[nodiscard]] std::string closing_lines() const;

 private:
  const Result& result_;
  std::size_t size_;
};

}  // namespace stiction::result
