// Which backend a process uses. Under Backend::Auto that depends on the work.
#pragma once

#include <memory>
#include <span>

#include "host/backend/gpu.hpp"
#include "host/backend/job.hpp"
#include "stiction/error.hpp"
#include "stiction/types.hpp"

namespace stiction::runtime {

// Ranks may choose differently: their sums are the same bits, and a faster rank is assigned more.
class BackendSelector {
 public:
  struct Request {
    stiction::Backend wanted = stiction::Backend::Auto;
    std::size_t threads = 0;  // 0 is one for each core
    Ranks* ranks = nullptr;
    double parts = 1;                // the ranks together run one of so many parts of the jobs
    double gpu_start_seconds = 0.4;  // an estimate, for one GPU's context and code
  };

  // All ranks make one at the same place. Throws MachineError.
  BackendSelector(const Request& request, Diagnostics diagnostics);

  // It ends with the next call that gives true.
  [[nodiscard]] const backend::Backend& current() const { return gpu_ ? *gpu_ : *cpu_; }

  // Moves to the GPUs, for good, if they should finish these jobs sooner. True if it has moved.
  bool weigh(std::span<const backend::Job> jobs);

  // Moves to the other backend, for good, as the current one cannot compile or hold the jobs. False
  // if there is no other.
  bool fall_back(const MachineError& error);

 private:
  bool start_gpus();
  void warn_of_cpu(const std::string& reason) const;

  Diagnostics diagnostics_;
  backend::GpuSurvey survey_;  // of this rank's own
  std::size_t threads_ = 1;
  double parts_;
  double gpu_start_seconds_;
  bool may_move_;
  std::unique_ptr<backend::Backend> cpu_;
  std::unique_ptr<backend::Backend> gpu_;
};

}  // namespace stiction::runtime
