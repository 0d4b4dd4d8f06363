// The first few paths of each sweep point, in full. They are run apart from the ensemble, on the
// same noise.
#pragma once

#include <functional>

#include "host/runtime/engine.hpp"
#include "host/study/study.hpp"

namespace stiction::commands {

class SavedPaths {
 public:
  // Rows of t and then the columns, one for each output. A value that does not exist is NaN.
  using OnPath = std::function<void(std::size_t point, std::uint64_t path,
                                    std::span<const double> rows, bool has_failed)>;

  // Throws InputError past the limit on saved values.
  SavedPaths(const study::Study& study, std::uint64_t paths);

  // The variables, then the observables that are not simply a variable under its own name.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  // A point is an entry of the results. In a pool its paths are those of each record in turn.
  [[nodiscard]] std::size_t points() const { return sources_.size() / members_; }
  [[nodiscard]] std::uint64_t paths() const { return members_ * paths_; }
  [[nodiscard]] std::size_t most_outputs() const { return most_outputs_; }
  [[nodiscard]] const std::vector<backend::Job>& jobs() const { return jobs_; }

  // In order of point, then path.
  void run(const runtime::Engine& engine, const OnPath& on_path);

 private:
  std::uint64_t paths_;
  std::size_t members_;
  std::vector<backend::Job> jobs_;
  // For each member of each entry: its job, and its place in that.
  std::vector<std::pair<std::size_t, std::size_t>> sources_;
  std::vector<std::string> columns_;
  std::size_t most_outputs_ = 0;
};

}  // namespace stiction::commands
