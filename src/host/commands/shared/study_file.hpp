// A study as it was given, and the records that it names.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "host/model/document.hpp"
#include "host/model/reading.hpp"

namespace stiction::commands {

// Its functions throw InputError.
struct StudyFile {
  model::Document document;
  std::filesystem::path path = {};  // empty if it came as text

  static StudyFile open(const std::filesystem::path& path);

  // The study refers to this, which must outlive it.
  [[nodiscard]] model::Study read(const model::Reading& reading) const;

  // Its own file, and those of its records.
  [[nodiscard]] std::vector<std::filesystem::path> sources() const;
};

}  // namespace stiction::commands
