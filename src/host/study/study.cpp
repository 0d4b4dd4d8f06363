#include "host/study/study.hpp"

#include <fmt/core.h>

#include "host/support/limits.hpp"

namespace stiction::study {

void refuse_large_graph(const Field& root) {
  root.fail(
      fmt::format("the model and its derivatives have more operations than the limit of {}. Make "
                  "the model smaller.",
                  limits::graph_nodes));
}

}  // namespace stiction::study
