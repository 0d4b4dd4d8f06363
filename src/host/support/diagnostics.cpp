#include "host/support/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <utility>

namespace stiction {

struct Diagnostics::State {
  Listener listener;
  std::size_t most = 0;
  std::mutex mutex;
  std::vector<Diagnostic> all;
};

Diagnostics::Diagnostics(Listener listener, std::size_t most) : state_(std::make_shared<State>()) {
  state_->listener = std::move(listener);
  state_->most = most;
}

void Diagnostics::add(Diagnostic diagnostic) const {
  const std::scoped_lock lock(state_->mutex);
  std::vector<Diagnostic>& all = state_->all;
  const auto is_same = [&](const Diagnostic& old) { return old.message == diagnostic.message; };
  if (all.size() > state_->most || std::any_of(all.begin(), all.end(), is_same)) return;
  if (all.size() == state_->most) {
    diagnostic = Diagnostic{
        "more-warnings",
        fmt::format("there are more warnings than these {}. Deal with these to see the rest.",
                    state_->most)};
  }
  all.push_back(std::move(diagnostic));
  if (state_->listener) state_->listener(all.back());
}

void Diagnostics::add_all(const std::vector<Diagnostic>& diagnostics) const {
  for (const Diagnostic& diagnostic : diagnostics) add(diagnostic);
}

void Diagnostics::warn(std::string code, std::string message) const {
  add({std::move(code), std::move(message)});
}

std::vector<Diagnostic> Diagnostics::all() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->all;
}

std::vector<std::string> messages_of(const std::vector<Diagnostic>& diagnostics) {
  std::vector<std::string> messages;
  for (const Diagnostic& diagnostic : diagnostics) messages.push_back(diagnostic.message);
  return messages;
}

}  // namespace stiction
