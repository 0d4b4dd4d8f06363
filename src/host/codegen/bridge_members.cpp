#include "host/codegen/bridge_members.hpp"

#include "host/codegen/members.hpp"

namespace stiction::codegen {

std::string bridge_members(const model::Model& model, const model::Bridge& bridge,
                           const std::vector<std::string>& laws, FunctionPrinter& function) {
  std::vector<std::string> walls;
  for (const std::size_t law : bridge.walls) walls.push_back(laws[law]);
  model::KernelIndices arguments;
  expr::Vector along;
  for (const model::Excursion& excursion : bridge.excursions) {
    arguments.values.push_back(excursion.argument);
    along.push_back(excursion.along);
  }
  for (const model::Excursion& excursion : bridge.excursions) along.push_back(excursion.is_joined);
  std::string members = list_of("Walls", walls) + member("Excursions", arguments) +
                        member("terms", bridge.at_begin.size()) + member("pushes", !walls.empty()) +
                        member("stops", bridge.stop.has_value());
  members += function("at_begin", bridge.at_begin, Runs::EveryStep);
  members += function("along", along, Runs::EveryStep);
  if (!walls.empty()) members += function("push", bridge.push, Runs::EveryStep);
  if (!bridge.stop) return members;
  // What friction remembers are counts and flags.
  const auto& memory = model.dynamics.contact_memory;
  members += member("interpolated", memory ? memory->first_force : model.symbols.states.size()) +
             member("newton_steps", bridge.stop->newton_steps);
  members += function("crosses", bridge.stop->crosses, Runs::EveryStep);
  members += function("crossing", bridge.stop->crossing, Runs::AtEvents);
  members += function("normal", bridge.stop->normal, Runs::AtEvents);
  return members + function("towards_threshold", bridge.stop->towards_threshold, Runs::AtEvents);
}

std::string bridged_trackers(const model::Model& model, const std::vector<std::size_t>& group,
                             FunctionPrinter& function) {
  bool is_bridged = false;
  expr::Vector inputs;
  expr::Vector fractions;
  for (const std::size_t index : group) {
    const model::Tracker& tracker = model.observation.trackers[index];
    is_bridged = is_bridged || tracker.between;
    inputs.push_back(tracker.between.value_or(tracker.input));
    fractions.push_back(tracker.fraction.value_or(model.constant(1)));
  }
  std::string members = member("is_bridged", is_bridged);
  if (!is_bridged) return members;
  members += function("between", inputs, Runs::EveryStep);
  return members + function("fractions", fractions, Runs::AtEvents);
}

}  // namespace stiction::codegen
