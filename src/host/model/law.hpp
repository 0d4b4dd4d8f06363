// A set-valued term of a model.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "host/model/contact.hpp"
#include "host/model/kernel_part.hpp"
#include "host/model/vocabulary.hpp"
#include "stiction/error.hpp"

namespace stiction::model {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

// A smooth part of a wall.
struct Face {
  Expr gap;     // the distance to it, from inside
  Vector push;  // for each of the law's variables; it opens the gap by 1
};

struct Law {
  KernelPart kernel;
  std::vector<std::size_t> on;  // its variables
  Vector coefficients;
  Vector function = {};               // of Arguments::law_variable, and its derivative
  std::optional<Expr> mobility = {};  // a factor on the whole law

  std::string name = {};  // the user's, if any
  std::string description = {};
  Place place = {};

  // The walls of a law on one variable.
  std::optional<Expr> lower = {};
  std::optional<Expr> upper = {};
  bool is_box = false;

  std::vector<Face> faces = {};  // of a law that is nothing but a wall

  // Of a law that sticks between its walls: the largest force that it holds, from its coefficients.
  Expr (*holding_force)(const Vector& coefficients) = nullptr;

  // A wall around several variables, which the kernel applies to the start too.
  bool projects = false;
  bool shares_its_variable = false;

  // Of a friction law, in the form that "moreau" solves. Its name and place are the law's.
  std::optional<Friction> friction = {};

  [[nodiscard]] bool can_stick() const { return holding_force != nullptr; }
};

// `file` is the name of its header in kernels/laws.
Law make_law(const std::string& file, KernelType type, std::vector<std::size_t> on,
             Vector coefficients);

// The laws of which structures are built too.
Law box_law(std::size_t variable, Expr lower, Expr upper);
Law friction_law(const std::vector<std::size_t>& on, Expr threshold, double epsilon);

// Each component of the slip is its variable less its offset.
Law friction_law(const std::vector<std::size_t>& on, const Vector& offsets, Expr sliding,
                 Expr holding, double epsilon);

// What a law that sticks is given. A load that equals the threshold must stick, though the two are
// rounded in different ways, so this is a few last places more.
Expr holding_threshold(Expr threshold, double epsilon);

}  // namespace stiction::model
