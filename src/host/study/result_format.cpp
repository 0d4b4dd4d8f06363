#include "host/study/result_format.hpp"

#include <fmt/core.h>

#include "host/support/text.hpp"

namespace stiction::study {

std::string unknown_format(std::string_view format) {
  return fmt::format(
      "this result has format {}, but this version reads format {}. Use a newer stiction.",
      printable(format), result_format);
}

}  // namespace stiction::study
