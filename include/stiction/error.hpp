// The ways in which stiction can fail. Each message is written for the user.
#pragma once

#include <stdexcept>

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
  Interrupted() : Error("interrupted") {}
};

}  // namespace stiction
