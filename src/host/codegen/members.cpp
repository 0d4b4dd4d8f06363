#include "host/codegen/members.hpp"

#include <fmt/format.h>

namespace stiction::codegen {

std::string spelled(const model::KernelValue& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return fmt::format("{}", *flag);
  if (const auto* size = std::get_if<std::size_t>(&value)) return fmt::format("{}", *size);
  if (const auto* indices = std::get_if<model::KernelIndices>(&value)) {
    return fmt::format("Indices<{}>", fmt::join(indices->values, ", "));
  }
  const auto& type = std::get<model::KernelType>(value);
  std::vector<std::string> arguments;
  for (const model::KernelValue& argument : type.arguments) arguments.push_back(spelled(argument));
  return arguments.empty() ? type.name
                           : fmt::format("{}<{}>", type.name, fmt::join(arguments, ", "));
}

std::string member(std::string_view name, const model::KernelValue& value) {
  const char* kind = std::holds_alternative<bool>(value)          ? "static constexpr bool"
                     : std::holds_alternative<std::size_t>(value) ? "static constexpr int"
                                                                  : "using";
  return fmt::format("  {} {} = {};\n", kind, name, spelled(value));
}

std::string integer(std::string_view name, std::int64_t value) {
  return fmt::format("  static constexpr int {} = {};\n", name, value);
}

std::string table(std::string_view name, std::span<const double> values) {
  return fmt::format(
      "  static STICTION_INLINE const double* {}() {{\n    static const double values[] = "
      "{{{:a}}};\n"
      "    return values;\n  }}\n",
      name, fmt::join(values, ", "));
}

std::string generated_struct(std::string_view name, std::string_view members) {
  return fmt::format("struct {} {{\n{}}};\n\n", name, members);
}

std::string list_of(std::string_view name, const std::vector<std::string>& types) {
  return fmt::format("  using {} = List<{}>;\n", name, fmt::join(types, ", "));
}

}  // namespace stiction::codegen
