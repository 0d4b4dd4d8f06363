// The one channel for warnings.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "stiction/types.hpp"

namespace stiction {

// A handle: copies add to the same list. Any thread may use it.
class Diagnostics {
 public:
  // Called for each new one, never twice at once.
  using Listener = std::function<void(const Diagnostic&)>;

  Diagnostics() : Diagnostics(Listener()) {}
  explicit Diagnostics(Listener listener,
                       std::size_t most = std::numeric_limits<std::size_t>::max());

  // These drop a message that is there already, and any past the most.
  void add(Diagnostic diagnostic) const;
  void add_all(const std::vector<Diagnostic>& diagnostics) const;
  void warn(std::string code, std::string message) const;

  [[nodiscard]] std::vector<Diagnostic> all() const;

 private:
  struct State;

  std::shared_ptr<State> state_;
};

std::vector<std::string> messages_of(const std::vector<Diagnostic>& diagnostics);

}  // namespace stiction
