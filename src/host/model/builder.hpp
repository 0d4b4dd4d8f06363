// Makes a Model in stages, and throws std::logic_error at a call that comes in the wrong one.
//
//   Names        parameters, random draws and inputs
//   Equations    from begin_equations: the variables, the noises and Dynamics
//   Initial      from end_equations: the initial values are being worked out
//   Laws         from set_initial: the laws, moving the start into their walls, and the events
//   Scheme       from set_grid
//   Observation  from set_stepper, until finish
//
// A name's value is worked out when it is first used, so what that may add is open in every stage.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "host/model/model.hpp"
#include "host/support/diagnostics.hpp"

namespace stiction::model {

enum class Precision { Double, Single };

class Builder {
 public:
  enum class Stage { Names, Equations, Initial, Laws, Scheme, Observation, Finished };

  // What a warning is about, where that is less than the whole study.
  struct Subject {
    std::string key = {};
    std::string observable = {};
  };

  // Its warnings name `file`.
  explicit Builder(Precision precision = Precision::Double, std::string file = {},
                   Diagnostics diagnostics = {});
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  // As far as it has been built.
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] Stage stage() const { return stage_; }

  // The gap between 1 and the kernel's next number.
  [[nodiscard]] double epsilon() const {
    return precision_ == Precision::Double ? 0x1p-52 : 0x1p-23;
  }

  // The relative error that a check on the model should put down to rounding.
  [[nodiscard]] double rounding() const { return precision_ == Precision::Double ? 1e-12 : 1e-6; }

  // In the stage Names. Each gives the signal.
  Expr add_record(std::string name, std::shared_ptr<const expr::Signal> signal);
  Expr add_filter(Filter filter);

  // In the stage Equations.
  void begin_equations(ModelType type);
  std::size_t add_state(std::string name);
  void hide_last_states(std::size_t count);
  std::size_t add_noise(std::string name);
  Dynamics& dynamics();
  void end_equations();

  // Ends the stage Initial. The requirements at the start so far are then of these values.
  void set_initial(Vector values);

  // In the stage Laws.
  std::vector<Law>& laws();
  Vector& start();
  std::size_t add_contact(Contact contact);
  void add_friction(Friction friction);
  std::vector<Event>& events();
  void set_grid(const Grid& grid);

  // In the stage Scheme. This gives `values` with Stepping::fixed_steps in place of the step size,
  // where the grid has no other steps.
  Vector with_fixed_steps(const Vector& values, const Grid& grid);
  // Adds the hidden variables that "moreau" needs, and puts the frictions in its order.
  void add_contact_memory();
  void set_stepper(Stepper stepper);

  // In the stage Laws or Scheme: moves the friction laws on velocities to Dynamics::frictions.
  void couple_friction_laws();

  // In the stage Scheme, or Observation for a reference. Each gives its first variate among
  // Arguments::increment, which has the variance of an increment.
  std::size_t add_areas();
  std::size_t add_signs(std::size_t count);

  // In the stage Observation.
  Observation& observation();
  // Gives a run-time value, which the initial values then read in place of the time.
  Expr pin_start_time(double time);
  // The last draws, and the bridge after them.
  Expr add_hidden_draw(std::string stream, bool is_uniform);
  void set_bridge(Bridge bridge);
  Model finish(const Grid& finest);

  // The rest is for any stage.
  Expr add_parameter(Parameter parameter);
  // One that differs between lanes though no sweep names it, as a spectrum's period does.
  Expr add_scanned_parameter(double value);
  // A number that the host has worked out. Unlike a constant it is not printed into the kernel, so
  // another value needs no other kernel.
  Expr run_time_value(double value) { return add_parameter({"", value}); }
  // The largest size of the grid's times, which a run-time value holds once the grid is known.
  Expr farthest_time();
  Expr add_draw(std::string stream, bool is_uniform);
  void add_label(Expr value, const std::string& name);

  // Gives its value. Tracking is the usual way, but it needs the grid.
  Expr add_tracker(const Tracker& tracker);
  // From the start of the path, by the rule of an Integral or a Sum.
  Expr running_total(Tracker::Kind kind, Expr input) {
    return input.is(0) ? input : add_tracker({kind, input});
  }
  int window_at(double time);
  // For a tracker's input. The kernel then keeps the reactions.
  Expr observe_reaction(std::size_t index);

  // The value of an expression of parameters, on which the model's structure or its grid then
  // depends. Sweep points that differ in a structural parameter are built apart.
  double fix(Expr expression);
  [[nodiscard]] bool has_fixed(Expr parameter) const { return fixed_.contains(parameter.index()); }
  [[nodiscard]] std::set<std::string> structural_parameters() const;

  void require(Expr holds, Place place, std::string rule, Expr shown,
               Requirement::When when = Requirement::When::EveryStep);
  void recommend(Recommendation recommendation);
  // Warns at the sweep points whose start makes `is_amiss` true.
  void warn_at_start(std::string code, Expr is_amiss, Place place, std::string rule, Expr shown,
                     std::vector<DriftRule> applies_to = {});
  void warn(std::string code, const std::string& message) const {
    warn(std::move(code), {}, message);
  }
  void warn(std::string code, const Subject& subject, const std::string& message) const;

 private:
  void expect(Stage stage) const;
  void advance(Stage from);
  std::size_t add_variates(Stepping::Variates& variates, std::size_t count);

  Model model_;
  Stage stage_ = Stage::Names;
  Precision precision_;
  std::string file_;
  Diagnostics diagnostics_;
  std::set<int> fixed_;  // parameters
  double farthest_time_ = 0;
  std::optional<Expr> farthest_time_leaf_;
};

}  // namespace stiction::model
