// One sweep point of "rare": how many replicas it needs, and what they say.
#pragma once

#include <memory>
#include <vector>

#include "host/commands/rare/entry.hpp"
#include "host/commands/rare/replica_sums.hpp"
#include "host/commands/rare/settings.hpp"

namespace stiction::commands {

inline constexpr std::int64_t audit_refinement = 4;

struct RarePoint {
  const study::Study& study;
  RareSettings settings;
  std::size_t variant_index;
  std::size_t place;  // among the variant's points

  ReplicaSums pilot = {};
  ReplicaSums sums = {};
  ReplicaSums finer = {};  // the audit's

  [[nodiscard]] const model::Variant& variant() const { return study.variants[variant_index]; }
  [[nodiscard]] std::size_t number() const { return variant().points[place]; }

  // The steps between two resamplings, once the pilot has run.
  [[nodiscard]] std::int64_t span() const;

  // Those of the next round, or of the audit. 0 means that there is none.
  [[nodiscard]] std::uint64_t more_replicas() const;
  [[nodiscard]] std::uint64_t audit_replicas() const;

  [[nodiscard]] std::unique_ptr<RareEntry> entry() const;
  [[nodiscard]] std::vector<Diagnostic> warnings() const;
};

}  // namespace stiction::commands
