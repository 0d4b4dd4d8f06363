// A study as it was given, and the records that it names.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "host/study/document.hpp"
#include "host/study/reading.hpp"

namespace stiction::commands {

// Its functions throw InputError.
struct StudyFile {
  study::Document document;
  std::filesystem::path path = {};  // empty if it came as text

  static StudyFile open(const std::filesystem::path& path);

  // The study refers to this, which must outlive it.
  [[nodiscard]] study::Study read(const study::Reading& reading) const;

  // Its own file, and those of its records.
  [[nodiscard]] std::vector<std::filesystem::path> sources() const;

  // The study, naming its records so that they are found without its own file.
  [[nodiscard]] nlohmann::json standing_alone() const;
};

}  // namespace stiction::commands
