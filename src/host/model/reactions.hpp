// Where a step's reactions lie. A reaction is what one law or constraint added to one of its
// variables. The laws' come first, then the constraints', and last the step's count of fallbacks.
#pragma once

#include <cstddef>
#include <vector>

#include "host/model/model.hpp"

namespace stiction::model {

class ReactionLayout {
 public:
  explicit ReactionLayout(const Model& model);

  // That of its first variable. The others follow in the order of `on`.
  [[nodiscard]] std::size_t first_of_law(std::size_t law) const { return firsts_.at(law); }
  [[nodiscard]] std::size_t first_of_constraint(std::size_t constraint) const {
    return firsts_.at(laws_ + constraint);
  }

  // How many all the constraints have.
  [[nodiscard]] std::size_t of_constraints() const { return fallback_count() - firsts_[laws_]; }

  // Only under constraints.
  [[nodiscard]] std::size_t fallback_count() const { return firsts_.back(); }

  // It is 0 where nothing reads them, so that the kernel keeps none.
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::vector<std::size_t> firsts_{0};  // and then the end
  std::size_t laws_;
  std::size_t size_ = 0;
};

}  // namespace stiction::model
