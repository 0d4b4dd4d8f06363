// A CSV reader that shares no code with the writer under test.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace stiction::test {

class Csv {
 public:
  // Throws std::runtime_error if a row is not as long as the header.
  explicit Csv(std::string_view text);

  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  [[nodiscard]] std::size_t rows() const { return rows_.size(); }

  // These throw std::out_of_range for a column that is not there. An empty cell is NaN.
  [[nodiscard]] std::vector<std::string> cells(const std::string& column) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& column) const;

  // A column of saved paths, as one list of values for each path.
  [[nodiscard]] std::vector<std::vector<double>> by_path(const std::string& column) const;

 private:
  std::vector<std::string> header_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace stiction::test
