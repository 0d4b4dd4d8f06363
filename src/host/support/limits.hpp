// The stated limits on input. docs/limits.md lists them for users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stiction::limits {

inline constexpr std::size_t file_bytes = std::size_t{512} << 20U;
inline constexpr int json_depth = 32;
inline constexpr std::size_t json_values = 2'000'000;
inline constexpr std::size_t json_keys = 200'000;
inline constexpr std::size_t json_objects = 10'000;

inline constexpr std::size_t expression_bytes = 100'000;
inline constexpr std::size_t name_bytes = 256;
inline constexpr int nesting = 200;
inline constexpr int nesting_with_definitions = 1'000;
inline constexpr std::size_t graph_nodes = 500'000;
inline constexpr std::size_t expansion = 2'000'000;
inline constexpr std::int64_t index_range = 100'000;
inline constexpr std::size_t names = 100'000;

inline constexpr std::size_t states = 1'024;
inline constexpr std::size_t noises = 1'024;
inline constexpr std::size_t excursions = 1'024;  // of the bridge
inline constexpr std::size_t random_draws = 1'024;
inline constexpr std::size_t laws = 1'024;
inline constexpr std::size_t events = 256;
inline constexpr std::size_t constraints = 128;
inline constexpr std::size_t nearest_unknowns = 32;
inline constexpr std::size_t jacobian_entries = 4'096;
inline constexpr std::size_t contact_rows = 64;  // gaps and components of slips, solved together
inline constexpr std::size_t polyhedron_dimension = 16;
inline constexpr std::size_t law_rows = 256;  // a polyhedron's faces, or a graph's points
inline constexpr std::size_t observables = 2'048;
inline constexpr std::size_t kernel_operations = 100'000;
inline constexpr std::size_t working_values = 12'000;

inline constexpr std::int64_t paths = 1'000'000'000'000;
inline constexpr std::int64_t steps = std::int64_t{1} << 34U;
inline constexpr std::int64_t levels = 20;
inline constexpr std::int64_t refinement = std::int64_t{1}
                                           << 20U;  // finest steps in a coarsest one
inline constexpr std::int64_t histogram_bins = 100'000;
inline constexpr std::size_t quantiles = 1'000;
inline constexpr std::size_t curves = 64;
inline constexpr std::size_t curve_points = 2'000;  // lags or frequencies
inline constexpr std::int64_t density_bins = 16'384;
inline constexpr std::size_t derived_figures = 256;
inline constexpr std::size_t derived_statistics = 64;

inline constexpr std::size_t sweep_points = 1'000'000;
inline constexpr std::size_t variants =
    10'000;  // sweep points that differ in grid, scheme or structure
inline constexpr std::size_t variant_nodes = 5'000'000;
inline constexpr std::int64_t samples_per_path = 1'000'000;
inline constexpr std::int64_t samples_per_leaf = std::int64_t{1} << 26U;
inline constexpr std::int64_t result_figures = 20'000'000;
inline constexpr std::int64_t saved_values = 250'000'000;

inline constexpr std::size_t record_bytes = std::size_t{1} << 30U;
inline constexpr std::size_t matrix_bytes = std::size_t{32} << 20U;
inline constexpr std::size_t record_rows = 20'000'000;
inline constexpr std::size_t record_columns = 1'024;
inline constexpr std::size_t periods = 10'000;
inline constexpr std::size_t spectra_of_record = 101;  // ductilities or percentiles
inline constexpr std::size_t inputs = 64;
inline constexpr std::size_t chain_sites = 128;
inline constexpr std::size_t prandtl_elements = 256;
inline constexpr std::size_t tableau_stages = 32;
inline constexpr std::size_t sensitivities = 32;
inline constexpr std::size_t estimated_points = 1'000;  // of "estimate" and "rare"
inline constexpr std::uint64_t replicas = 100'000'000;
inline constexpr std::size_t shards = 100'000;

}  // namespace stiction::limits
