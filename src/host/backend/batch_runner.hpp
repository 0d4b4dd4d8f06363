// Runs batches on one device, in spans short enough for progress, Ctrl-C and display watchdogs.
#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "host/backend/job.hpp"

namespace stiction::backend {

// Device memory that only grows.
class Buffer {
 public:
  explicit Buffer(Device& device) : device_(device) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  // What it held may be lost.
  void* reserve(std::size_t bytes);

  template <class Value>
  Value* assign(const Value* values, std::size_t count) {
    device_.upload(reserve(count * sizeof(Value)), values, count * sizeof(Value));
    return static_cast<Value*>(memory_);
  }

 private:
  Device& device_;
  void* memory_ = nullptr;
  std::size_t capacity_ = 0;
};

class BatchRunner {
 public:
  // Told the path-steps of each span. It may throw to end the batch.
  using AfterSpan = std::function<void(double)>;

  BatchRunner(std::unique_ptr<Device> device, std::int64_t longest_span);

  void run(const Batch& batch, const AfterSpan& after_span);

  // The same, span by span. restore and advance_span give the step that is reached.
  void begin(const Batch& batch);
  std::int64_t restore(BatchState state);
  std::int64_t advance_span(std::int64_t from, const AfterSpan& after_span);
  BatchState state(std::int64_t step);

  // Of the last batch. The samples lie by column, stride() apart.
  BatchSummary summarise();
  std::vector<double> samples();
  [[nodiscard]] std::size_t stride() const { return launch_.stride; }

  // Runs a batch of one path, and gives the first step after which it had failed, if it did. In a
  // convergence study that is the end of a coarsest step.
  std::optional<std::int64_t> find_failure(const Batch& batch, const AfterSpan& after_span);

 private:
  // What is on the device for the job's own leg, or for a companion.
  struct LegRun {
    explicit LegRun(Device& device) : points(device), curves(device), tables(device) {}

    void fill(std::int64_t begin);
    // Steps are the job's. This gives the end of the page.
    std::int64_t turn_to_page(std::int64_t step);
    void advance(std::int64_t from, std::int64_t to);

    const Leg* leg = nullptr;
    kernel::Launch launch{};
    Buffer points;
    Buffer curves;
    Buffer tables;
    Page page;
    const double* page_cells = nullptr;
  };

  // These two may end before `to`, and give the step that is reached.
  std::int64_t advance_paths(std::int64_t from, std::int64_t to);
  std::int64_t advance_particles(std::int64_t from, std::int64_t to);
  void advance(std::int64_t from, std::int64_t to);
  std::vector<double> download(const double* columns, std::size_t count);

  std::unique_ptr<Device> device_;
  Buffer keys_{*device_};
  Buffer carried_{*device_};
  Buffer samples_{*device_};

  Batch batch_;
  kernel::Launch launch_{};  // what the legs share
  std::deque<LegRun> legs_;
  std::int64_t longest_span_;
  double span_ = 0;
};

}  // namespace stiction::backend
