// The processes that share a run. Every wait here also hears of a failure, so none can hang on one.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "host/runtime/link.hpp"

namespace stiction {

// A process's place among those that share something, such as a machine's cores.
struct Seat {
  std::size_t index = 0;
  std::size_t count = 1;
};

// Receiving throws MachineError on the leader if another rank has failed, and Interrupted on the
// others if the leader has ended.
class Ranks {
 public:
  explicit Ranks(runtime::Link& link) : link_(link) {}

  // Calls `work`, and takes leave of the other ranks however that ends. Only the leader throws.
  void serve(const std::function<void()>& work);

  [[nodiscard]] std::size_t rank() const { return link_.rank(); }
  [[nodiscard]] std::size_t size() const { return link_.size(); }
  [[nodiscard]] bool leads() const { return rank() == 0; }

  void send(std::size_t to, runtime::Topic topic, std::string bytes = {});
  void send_to_others(runtime::Topic topic, const std::string& bytes = {});
  std::optional<runtime::Message> poll();
  runtime::Message receive();

  // Every rank calls the rest at the same place.
  void wait_for_all();

  // The leader's bytes.
  std::string broadcast(std::string bytes);

  // This rank's place among those that give the same key.
  Seat seat_among(const std::string& key);

  // The same, among the ranks of this machine.
  Seat seat_here(const std::string& key);

  // What each rank of this machine gives, and this rank's place among them.
  std::pair<std::vector<std::string>, std::size_t> gather_here(const std::string& bytes);

  // Throws InputError on the leader, unless all ranks give its own text.
  void require_same_study(const std::string& identity);

 private:
  // The leader replaces each rank's bytes by its answer.
  std::string confer(std::string bytes,
                     const std::function<void(std::vector<std::string>&)>& answer);
  void leave(const std::string& failure);

  runtime::Link& link_;
  std::size_t farewells_ = 0;
};

}  // namespace stiction
