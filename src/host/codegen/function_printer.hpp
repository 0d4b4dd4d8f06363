// Prints a model's expressions as the functions of a kernel, and collects what it leaves to be
// worked out ahead: on the host, once a path, or when the step's length changes.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "host/model/model.hpp"

namespace stiction::codegen {

// When a generated function runs, which decides what it finds worked out ahead.
enum class Runs {
  OnNewPath,    // once a path, to make the constants that depend on its draws
  OnNewStep,    // when the step's length changes, to make the constants that depend on it
  AtEvents,     // at the start and at the outputs
  AtFirings,    // of an event, at any step
  EveryStep,    // beside the scheme
  InTheScheme,  // and so may use the constants of its step
};

// Numbers the nodes that are worked out elsewhere, in order of first use.
class Slots {
 public:
  std::size_t operator[](expr::Expr node) {
    const auto [entry, is_new] = index_.try_emplace(node.id(), nodes_.size());
    if (is_new) nodes_.push_back(node);
    return entry->second;
  }

  [[nodiscard]] const std::vector<expr::Expr>& nodes() const { return nodes_; }

 private:
  std::unordered_map<std::uint32_t, std::size_t> index_;
  std::vector<expr::Expr> nodes_;
};

class FunctionPrinter {
 public:
  struct Layout {
    std::size_t parts;  // of a number: its value and its tangents
    // With several grids, or with tangents, what one step leaves would not serve the next.
    bool is_plain_run;
    bool gathers_step;                        // into the scheme's coefficients
    std::vector<std::size_t> tracker_places;  // among a path's trackers
  };

  // What the functions printed so far ask for.
  struct Needs {
    Slots constants;       // of a sweep point
    Slots derived;         // of a path
    Slots step_constants;  // of a path, while the step keeps its length
    Slots signals;         // of the time
    std::unordered_map<std::uint32_t, std::size_t> angles;
    bool time_at_every_step = false;
    std::size_t operations = 0;
    std::size_t step_operations = 0;
  };

  FunctionPrinter(const model::Model& model, Layout layout);

  std::string operator()(std::string_view name, std::span<const expr::Expr> outputs, Runs runs);
  std::string operator()(std::string_view name, expr::Expr output, Runs runs) {
    return (*this)(name, {&output, 1}, runs);
  }

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Needs& needs() const { return needs_; }

  // Its cell in a row of the time table.
  [[nodiscard]] std::size_t first_signal() const;

  // The cell of an expression of time that the kernel reads by itself, at every step.
  std::size_t cell_of(expr::Expr signal);

 private:
  std::string spell(expr::Expr node, bool hoists_chance);
  [[nodiscard]] std::string scope_of(expr::Expr node) const;

  const model::Model& model_;
  Layout layout_;
  Needs needs_;
};

}  // namespace stiction::codegen
