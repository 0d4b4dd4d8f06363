#include "host/model/convergence.hpp"

namespace stiction::model {

std::vector<Grid> Convergence::grids(const Grid& coarsest) const {
  std::vector<Grid> all;
  for (int level = 0; level < levels; ++level) {
    all.push_back(coarsest.refined(std::int64_t{1} << level));
  }
  all.push_back(all.back().refined(finest_ratio));
  return all;
}

}  // namespace stiction::model
