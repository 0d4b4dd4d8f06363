// The few calls through which ranks reach each other.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

namespace stiction::runtime {

// Rank 0 leads. The others talk only to it.
enum class Topic {
  Gathered,   // to the leader, and back: see Ranks::confer
  Ask,        // for work: an WorkRequest, and the points that are complete
  Chunk,      // ranges and their paused leaves; none, if there is no more
  Interrupt,  // a rank has had a signal
  Pause,      // a checkpoint is due
  Report,     // all of a rank's work, once its pool has ended
  Resume,     // the checkpoint is written
  Done,       // with all the work, where everyone needs it
  Farewell,   // the last message either way, with the reason if a rank has failed
};

struct Message {
  std::size_t from;
  Topic topic;
  std::string bytes;
};

// Neither call waits, and messages between two ranks keep their order. One thread uses it.
class Link {
 public:
  Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  virtual ~Link() = default;

  [[nodiscard]] virtual std::size_t rank() const = 0;
  [[nodiscard]] virtual std::size_t size() const = 0;
  virtual void send(std::size_t to, Topic topic, std::string bytes) = 0;
  virtual std::optional<Message> poll() = 0;

  // Once every rank has had every message.
  virtual void close() = 0;
};

// Whether it was built with it.
bool has_mpi();

// Loads and starts MPI. Throws MachineError.
std::unique_ptr<Link> open_mpi_link();

}  // namespace stiction::runtime
