// Functions of the observables' means, variances and covariances. Their errors come by the delta
// method, from the covariances of a few products that each path gives.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/model/vocabulary.hpp"

namespace stiction::model {

struct Derivation {
  // The product of the first `factors` of two observables, each less a shift that keeps the digits.
  // It is 0 where either is missing.
  struct Product {
    std::size_t first;
    std::size_t second;
    int factors;

    bool operator==(const Product&) const = default;
  };

  // The mean of the first observable, or its covariance with the second. The rest are products.
  struct Statistic {
    std::size_t first;
    std::optional<std::size_t> second;
    std::optional<std::size_t> presence = {};  // unless it is 1 on every path
    std::size_t of_first = 0;
    std::size_t of_second = 0;
    std::size_t of_both = 0;

    [[nodiscard]] std::vector<std::size_t> products() const {
      std::vector<std::size_t> all{of_first};
      if (second) all.insert(all.end(), {of_second, of_both});
      if (presence) all.push_back(*presence);
      return all;
    }
  };

  struct Figure {
    std::string name;
    std::string description;
    std::vector<std::size_t> statistics;  // that it uses
    // Its value, then its slope in each of those; of Arguments::statistic, parameters and the end.
    Vector terms;
  };

  std::vector<Figure> figures;
  std::vector<Statistic> statistics;
  std::vector<Product> products;
  // Of two products whose covariance is needed, the lower first: its place among all such.
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> pairs;
};

}  // namespace stiction::model
