// The ways in which stiction can fail. Each message is written for the user, and names an option of
// the call in backquotes, as in `threads` or `backend=cpu`.
#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

#pragma GCC visibility push(default)
namespace stiction {

// Where the input is wrong. What does not apply is empty, or 0.
struct Place {
  std::string file = {};
  std::string key = {};     // in a study, such as model.laws[0].threshold
  std::string option = {};  // of the call, such as threads
  std::size_t line = 0;     // of a record, or of a study that is not JSON
  std::size_t column = 0;   // in an expression, or in that line of a study
};

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A study, a file or an option is wrong. The message names the place, the cause and the remedy.
class InputError : public Error {
 public:
  using Error::Error;

  // The message is the place, and then `cause`.
  InputError(Place place, std::string cause);

  [[nodiscard]] Place place() const { return parts_ ? parts_->place : Place(); }

  // The message without its place.
  [[nodiscard]] std::string cause() const { return parts_ ? parts_->cause : what(); }

 private:
  struct Parts {
    Place place;
    std::string cause;
  };

  // Shared, so that copying an exception cannot throw.
  std::shared_ptr<const Parts> parts_;
};

// The machine failed us: no compiler, a full disk, a fault on the GPU.
class MachineError : public Error {
 public:
  using Error::Error;
};

// Options::interrupt was set during a run, or Options::deadline has passed.
class Interrupted : public Error {
 public:
  explicit Interrupted(const std::string& message = "interrupted") : Error(message) {}
};

// The same, and there is a checkpoint to resume from.
class Stopped : public Interrupted {
 public:
  using Interrupted::Interrupted;
};

}  // namespace stiction
#pragma GCC visibility pop
