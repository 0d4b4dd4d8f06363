#include "host/study/matrices.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/study/record_store.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

Vector read_per_coordinate(Scope& scope, const Field& field, const std::vector<std::string>& names,
                           Dependence allowed) {
  Vector values(names.size(), scope.model().constant(0));
  if (field.is_object()) {
    for (const Entry& entry : scope.entries(field)) {
      const auto found = std::find(names.begin(), names.end(), entry.name);
      if (found == names.end()) {
        entry.value.fail(fmt::format("{} is not a coordinate or variable here. {}",
                                     quote(entry.name), suggestion(entry.name, names)));
      }
      values[static_cast<std::size_t>(found - names.begin())] =
          scope.expression(entry.value, allowed, entry.locals);
    }
    return values;
  }
  values = scope.expressions(field, allowed);
  if (values.size() == 1 && !field.is_list()) values.resize(names.size(), values[0]);
  if (values.size() != names.size()) {
    field.fail(
        fmt::format("there are {} values here. Give {}, one for each coordinate, or one value "
                    "without brackets for all.",
                    values.size(), names.size()));
  }
  return values;
}

std::optional<Matrix> read_matrix_file(Scope& scope, const Field& field, std::size_t size) {
  if (!field.is_object() || !field.find("file") || scope.files() == nullptr) return std::nullopt;
  field.allow_only({"file"});
  const auto numbers = scope.files()->matrix_from_file(field.at("file"));
  if (numbers->size != size) {
    field.fail(fmt::format("the file's matrix has {0} rows and columns. Give {1} of each.",
                           numbers->size, size));
  }
  Matrix matrix(size, scope.model().constant(0));
  for (std::size_t i = 0; i < size * size; ++i)
    matrix.add(i / size, i % size, scope.model().constant(numbers->entries[i]));
  return matrix;
}

Matrix read_matrix(Scope& scope, const Field& field, const std::vector<std::string>& names,
                   Dependence allowed) {
  if (std::ranges::count(names, "file") == 0) {
    if (auto from_file = read_matrix_file(scope, field, names.size())) return *from_file;
  }
  const std::vector<Field> rows = field.one_or_more();
  if (!rows[0].is_list()) return Matrix(read_per_coordinate(scope, field, names, allowed));
  if (rows.size() != names.size()) {
    field.fail(fmt::format("the matrix has {} rows. Give {}, one for each coordinate.", rows.size(),
                           names.size()));
  }
  Matrix matrix(names.size(), scope.model().constant(0));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!rows[i].is_list()) rows[i].fail_type("a row of the matrix in [ ]");
    const Vector row = read_per_coordinate(scope, rows[i], names, allowed);
    for (std::size_t j = 0; j < row.size(); ++j) matrix.add(i, j, row[j]);
  }
  return matrix;
}

}  // namespace stiction::study
