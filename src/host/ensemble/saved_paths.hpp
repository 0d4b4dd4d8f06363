// The first few paths of each sweep point, in full. They are run apart from the ensemble, on the
// same noise.
#pragma once

#include <functional>

#include "host/ensemble/engine.hpp"
#include "host/model/study.hpp"

namespace stiction::ensemble {

class SavedPaths {
 public:
  // Rows of t and then the columns, one for each output. A value that does not exist is NaN.
  using OnPath =
      std::function<void(std::size_t point, std::uint64_t path, std::span<const double> rows)>;

  // Throws InputError past the limit on saved values.
  SavedPaths(const model::Study& study, std::uint64_t paths);

  // The variables, then the observables that are not simply a variable under its own name.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] std::size_t points() const { return job_of_point_.size(); }
  [[nodiscard]] std::uint64_t paths() const { return paths_; }
  [[nodiscard]] std::size_t most_outputs() const { return most_outputs_; }
  [[nodiscard]] const std::vector<backend::Job>& jobs() const { return jobs_; }

  // In order of point, then path.
  void run(const Engine& engine, const OnPath& on_path);

 private:
  std::uint64_t paths_;
  std::vector<backend::Job> jobs_;
  std::vector<std::pair<std::size_t, std::size_t>>
      job_of_point_;  // and the point's place in that job
  std::vector<std::string> columns_;
  std::size_t most_outputs_ = 0;
};

}  // namespace stiction::ensemble
