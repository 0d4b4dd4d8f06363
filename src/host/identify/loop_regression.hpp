// The Prandtl force that best fits a loop, once the elements' slip displacements are chosen:
//   force = stiffness x + cubic x^3 + damping v + offset + sum of k[i] stop(x, slip[i])
#pragma once

#include <cstddef>
#include <vector>

#include "host/stats/least_squares.hpp"

namespace stiction::identification {

using stats::Column;
using stats::dot;

struct Element {
  double stiffness;
  double slip;  // the displacement at which it starts to slide: threshold / stiffness
};

struct ForceLaw {
  double stiffness = 0;
  double cubic = 0;
  double damping = 0;
  double offset = 0;
  std::vector<Element> elements = {};

  [[nodiscard]] std::vector<double> slips() const;

  // At every sample, from elements at rest. `v` may be empty.
  [[nodiscard]] Column force(const Column& x, const Column& v) const;
};

struct Fit {
  ForceLaw law;
  Column residual = {};
  double squares = 0;              // of the residual
  std::vector<Column> stops = {};  // by element
};

class LoopRegression {
 public:
  // Fits the samples from `first` on, or a spread of them if they are many. The elements
  // follow every sample, from rest at sample 0. `v` may be empty.
  LoopRegression(const Column& x, const Column& v, const Column& force, std::size_t first,
                 bool has_offset);

  [[nodiscard]] std::size_t rows() const { return force_.size(); }
  [[nodiscard]] double force_squares() const { return dot(force_, force_); }

  // Leaves out any element, and the damping, that would be negative.
  [[nodiscard]] Fit fit(std::vector<double> slips) const;

  // Gauss and Newton's change to the slips.
  [[nodiscard]] std::vector<double> slip_changes(const Fit& fit) const;

  // How far the squares would fall with an element of each slip added, and rise with each of the
  // fit's own taken away, while the other slips stay.
  [[nodiscard]] std::vector<double> gains(const Fit& fit, const std::vector<double>& slips) const;
  [[nodiscard]] std::vector<double> losses(const Fit& fit) const;

 private:
  struct Move {
    double distance;
    bool ends_at_row;
  };

  // An element's stretch at each row, or the derivative of that by the slip.
  [[nodiscard]] Column stop(double slip, bool differentiated = false) const;

  // The stops, and then x, x^3, 1 and v, as far as those are used.
  [[nodiscard]] std::vector<const Column*> columns(const Fit& fit, bool has_damping) const;

  std::vector<Move> moves_;
  Column x_;
  Column cube_;
  Column ones_;
  Column v_;
  Column force_;
};

}  // namespace stiction::identification
