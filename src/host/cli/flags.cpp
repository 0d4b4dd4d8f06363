#include "host/cli/flags.hpp"

#include <array>
#include <string_view>
#include <utility>

namespace stiction::cli {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 35> flags{{
    {"backend", "--backend"},
    {"between_samples", "--between-samples"},
    {"channel", "--channel"},
    {"checkpoint", "--checkpoint"},
    {"column", "--column"},
    {"count", "--save-paths"},
    {"damping", "--damping"},
    {"dt", "--dt"},
    {"ductility", "--ductility"},
    {"estimate.tolerance", "--tolerance"},
    {"force", "--force"},
    {"formula", "--formula"},
    {"json", "--json"},
    {"periods", "--periods"},
    {"rotd", "--rotd"},
    {"save", "-o"},
    {"save_paths", "--save-paths"},
    {"scale", "--scale"},
    {"set", "--set"},
    {"shard", "--shard"},
    {"size", "--size"},
    {"spectrum.input", "--input"},
    {"table", "--table"},
    {"target", "--target"},
    {"threads", "--threads"},
    {"t", "--t"},
    {"v", "--v"},
    {"x", "--x"},
    {"x_label", "--x-label"},
    {"x_range", "--x-range"},
    {"x_scale", "--x-scale"},
    {"y", "--y"},
    {"y_label", "--y-label"},
    {"y_range", "--y-range"},
    {"y_scale", "--y-scale"},
}};

}  // namespace

std::string with_flags(std::string message) {
  for (std::size_t open = 0; (open = message.find('`', open)) != std::string::npos; ++open) {
    const std::size_t close = message.find('`', open + 1);
    if (close == std::string::npos) break;
    const std::string quoted = message.substr(open + 1, close - open - 1);
    const std::string option = quoted.substr(0, quoted.find('='));
    const std::string value = option == quoted ? "" : ' ' + quoted.substr(option.size() + 1);
    for (const auto& [name, flag] : flags) {
      if (name == option) message.replace(open, close + 1 - open, std::string(flag) + value);
    }
  }
  return message;
}

std::string with_flags_in_hints(std::string text) {
  for (std::size_t at = 0; (at = text.find(", add `", at)) != std::string::npos; ++at) {
    const std::size_t length = text.find('\n', at) - at;
    text.replace(at, length, with_flags(text.substr(at, length)));
  }
  return text;
}

}  // namespace stiction::cli
