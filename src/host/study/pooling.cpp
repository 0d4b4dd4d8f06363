#include "host/study/pooling.hpp"

#include <algorithm>

#include "host/support/place.hpp"

namespace stiction::study {

using namespace model;

namespace {

bool have_same_times(const Timing& a, const Timing& b) {
  return a.grid.steps() == b.grid.steps() && a.grid.start() == b.grid.start() &&
         a.grid.end() == b.grid.end() && a.outputs.first == b.outputs.first &&
         a.outputs.intervals == b.outputs.intervals;
}

bool have_same_observables(const Model& a, const Model& b) {
  const auto have_same_points = [](const Curve& x, const Curve& y) {
    return x.x == y.x && x.y == y.y;
  };
  return std::ranges::equal(a.observation.curves, b.observation.curves, have_same_points) &&
         std::equal(a.observation.observables.begin(), a.observation.observables.end(),
                    b.observation.observables.begin(), b.observation.observables.end(),
                    [](const Observable& x, const Observable& y) {
                      return x.name == y.name && x.histogram_edges == y.histogram_edges;
                    });
}

}  // namespace

void match_pooled_variants(Study& study, bool needs_one_grid) {
  if (!study.sweep.is_pooled()) return;
  const Field pool = study.source.at("pool");
  if (const auto paths = study.source.find("paths");
      paths && paths->number() > 1 && !study.variants[0].model.is_random()) {
    study.diagnostics.warn(
        "repeated-paths",
        located(paths->place(),
                "nothing is random, so all the paths of a record are the same, and "
                "the pool's errors and intervals are far too small. Remove \"paths\"."));
  }
  std::vector<const Variant*> first_of_entry(study.sweep.entries());
  bool share_times = true;
  for (const Variant& variant : study.variants) {
    const Variant*& first = first_of_entry[study.sweep.entry_of(variant.points[0])];
    if (first == nullptr) first = &variant;
    share_times = share_times && have_same_times(first->timing, variant.timing);
    if (!have_same_observables(first->model, variant.model)) {
      pool.fail(
          "the records' observables or histograms differ, so they cannot be pooled into one "
          "sample. Keep duration(...) out of them.");
    }
  }
  if (share_times) return;
  if (needs_one_grid) {
    pool.fail(
        "the records have different grids, and this command needs one. Give them all the same "
        "\"end\".");
  }
  if (study.source.at("time").find("outputs") && study.variants[0].timing.outputs.intervals > 0) {
    study.diagnostics.warn("no-series",
                           located(pool.place(),
                                   "the records have different grids, so there are no series. For "
                                   "those, give them all the same \"end\"."));
  }
  for (Variant& variant : study.variants) variant.timing.outputs.intervals = 0;
}

}  // namespace stiction::study
