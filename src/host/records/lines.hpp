// The lines of a record's text, and the cells of a line. Nothing is copied.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "stiction/error.hpp"

namespace stiction::records {

using Cells = std::vector<std::string_view>;

inline constexpr std::string_view advice_on_other_formats =
    "For a format other than PEER, K-NET, ESM, SMC, CSMIP V2, COSMOS or GeoNet V2A, read the file "
    "in Python, as with ObsPy, and give stiction the array as {\"dt\": step, \"values\": array}.";

// A place in a text, which moves on by lines. They end in LF, CR, CR LF or CR CR LF.
class Lines {
 public:
  // `name` stands for the file in messages, and must outlive this. Throws InputError unless the
  // bytes are text.
  Lines(std::string_view bytes, std::string_view name);

  // False at the end.
  bool advance();

  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  // For an error about the whole file, or about this line.
  [[nodiscard]] Place file() const { return {.file = std::string(name_)}; }
  [[nodiscard]] Place place() const { return {.file = std::string(name_), .line = number_}; }

 private:
  std::string_view name_;
  std::string_view rest_;
  std::string_view line_;
  std::size_t number_ = 0;
};

std::string_view trimmed(std::string_view text);

// Empty, or nothing but separators.
bool is_blank(std::string_view line);

bool is_comment(std::string_view line);

// Cells lose their padding and their quotes. A separator of ' ' is any run of spaces and tabs. It
// stops one cell past the limit on columns.
void split(std::string_view line, char separator, Cells& cells);

// The same with another limit, for a line in which " # " begins no comment.
void split_whole(std::string_view line, char separator, std::size_t most_columns, Cells& cells);

}  // namespace stiction::records
