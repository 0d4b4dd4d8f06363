// The ways in which stiction can fail. Each message is written for the user.
#pragma once

#include <stdexcept>
#include <string>

namespace stiction {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A study, a file or an option is wrong. The message names the place, the cause and the remedy.
class InputError : public Error {
 public:
  using Error::Error;
};

// The machine failed us: no compiler, a full disk, a fault on the GPU.
class MachineError : public Error {
 public:
  using Error::Error;
};

// Options::interrupt was set during a run.
class Interrupted : public Error {
 public:
  explicit Interrupted(const std::string& message = "interrupted") : Error(message) {}
};

// The same, or Options::deadline has passed, and there is a checkpoint to resume from.
class Stopped : public Interrupted {
 public:
  using Interrupted::Interrupted;
};

}  // namespace stiction
