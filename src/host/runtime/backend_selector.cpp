#include "host/runtime/backend_selector.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "host/backend/cpu.hpp"
#include "host/runtime/gpu_assignment.hpp"
#include "host/runtime/ranks.hpp"
#include "host/support/bytes.hpp"

namespace stiction::runtime {
namespace {

using backend::Gpu;

std::vector<Gpu> own_gpus(const std::vector<Gpu>& gpus, Ranks& ranks) {
  ByteWriter writer;
  for (const Gpu& gpu : gpus) writer.text(gpu.uuid);
  const auto [offers, own_place] = ranks.gather_here(writer.bytes);
  GpusByRank visible;
  for (const std::string& offer : offers) {
    std::vector<std::string>& uuids = visible.emplace_back();
    for (ByteReader reader(offer); !reader.at_end();) uuids.push_back(reader.text());
  }
  const GpusByRank assigned = assign_gpus(visible);
  std::vector<Gpu> own;
  for (Gpu gpu : gpus) {
    const auto has_it = [&](const std::vector<std::string>& uuids) {
      return std::count(uuids.begin(), uuids.end(), gpu.uuid) > 0;
    };
    gpu.sharers = static_cast<std::size_t>(std::count_if(assigned.begin(), assigned.end(), has_it));
    if (has_it(assigned[own_place])) own.push_back(std::move(gpu));
  }
  return own;
}

// Ranks that are bound to the same cores divide them.
std::size_t own_cores(Ranks* ranks) {
  const Seat seat = ranks == nullptr ? Seat{} : ranks->seat_here(backend::core_mask());
  return std::max<std::size_t>(
      (backend::available_cores() + seat.count - 1 - seat.index) / seat.count, 1);
}

}  // namespace

BackendSelector::BackendSelector(const Request& request, Diagnostics diagnostics)
    : diagnostics_(std::move(diagnostics)),
      parts_(request.parts),
      gpu_start_seconds_(request.gpu_start_seconds),
      may_move_(request.wanted == stiction::Backend::Auto) {
  Ranks* ranks = request.ranks;
  if (request.wanted != stiction::Backend::Cpu) survey_ = backend::find_gpus();
  if (ranks != nullptr) {
    survey_.gpus = own_gpus(survey_.gpus, *ranks);
    parts_ *= static_cast<double>(ranks->size());
  }
  const std::size_t cores = own_cores(ranks);
  threads_ = request.threads == 0 ? cores : request.threads;

  std::optional<MachineError> busy;
  if (request.wanted == stiction::Backend::Cuda) {
    try {
      gpu_ = backend::make_cuda_backend(survey_, diagnostics_);
    } catch (const MachineError& error) {
      if (ranks == nullptr || survey_.gpus.empty()) throw;
      busy = error;
    }
  }
  // One rank's busy GPU should not cost the job all the others.
  if (ranks != nullptr) {
    const std::size_t alike = ranks->seat_among(busy ? "busy" : "").count;
    if (busy && alike == ranks->size()) throw MachineError(*busy);
    if (busy) warn_of_cpu(busy->what());
  }
  for (const std::string& fault : survey_.faults) {
    survey_.gpus.empty() ? warn_of_cpu(fault) : diagnostics_.warn("gpu-unusable", fault);
  }
  may_move_ = may_move_ && !survey_.gpus.empty();
  if (!gpu_) cpu_ = backend::make_cpu_backend(threads_, jit::chosen_cpu_target());
}

bool BackendSelector::weigh(std::span<const backend::Job> jobs) {
  if (!may_move_ || gpu_) return false;
  const backend::Processors cores{
      cpu_->batch_size().speed,
      static_cast<double>(std::min(threads_, backend::available_cores()))};
  std::vector<backend::Processors> gpus;
  for (const Gpu& gpu : survey_.gpus) {
    gpus.push_back({backend::gpu_speed(gpu.hardware), 1 / static_cast<double>(gpu.sharers)});
  }
  const double on_gpus = gpu_start_seconds_ * static_cast<double>(gpus.size()) +
                         backend::expected_seconds(jobs, gpus, parts_);
  return on_gpus < backend::expected_seconds(jobs, {&cores, 1}, parts_) && start_gpus();
}

bool BackendSelector::fall_back(const MachineError& error) {
  if (!std::exchange(may_move_, false)) return false;
  if (!gpu_) return start_gpus();
  gpu_.reset();
  warn_of_cpu(error.what());
  return true;
}

bool BackendSelector::start_gpus() try {
  gpu_ = backend::make_cuda_backend(survey_, diagnostics_);
  return true;
} catch (const MachineError& error) {
  may_move_ = false;
  warn_of_cpu(error.what());
  return false;
}

void BackendSelector::warn_of_cpu(const std::string& reason) const {
  diagnostics_.warn("gpu-unusable", "the CPU is used, because " + reason);
}

}  // namespace stiction::runtime
