// What the program can say about itself: its version, its devices and its examples.
#include <fmt/core.h>

#include "host/backend/cpu.hpp"
#include "host/backend/gpu.hpp"
#include "host/result/json.hpp"
#include "host/result/text_table.hpp"
#include "host/support/embedded.hpp"
#include "host/support/text.hpp"
#include "host/support/version.hpp"
#include "stiction/stiction.hpp"

namespace stiction {
namespace {

std::string example_name(const EmbeddedFile& file) {
  return std::filesystem::path(file.name).stem().string();
}

// An example begins with a comment of one line.
std::string summary_of(const EmbeddedFile& file) {
  const std::string_view line = file.text.substr(0, file.text.find('\n'));
  return std::string(line.substr(line.find_first_not_of("/ ")));
}

}  // namespace

std::string_view version() { return program_version(); }

Report devices() {
  const std::string cpu = backend::cpu_name(jit::chosen_cpu_target());
  const std::size_t cores = backend::available_cores();
  std::vector<result::Row> rows{{"backend", "device", "size"},
                                {"cpu", cpu, counted(cores, "thread")}};
  result::Json list{{{"backend", "cpu"}, {"device", cpu}, {"threads", cores}}};
  const backend::GpuSurvey survey = backend::find_gpus();
  for (const backend::Gpu& gpu : survey.gpus) {
    const int architecture = gpu.hardware.architecture;
    rows.push_back({"cuda", fmt::format("{}, sm_{}", gpu.name, architecture),
                    fmt::format("{} MiB", gpu.memory_bytes >> 20U)});
    list.push_back({{"backend", "cuda"},
                    {"device", gpu.name},
                    {"architecture", architecture},
                    {"memory_bytes", gpu.memory_bytes}});
  }
  result::Json file{{"devices", list}};
  if (!survey.gpus.empty()) return {result::aligned(rows), result::to_text(file)};
  file["no_gpu"] = survey.why_none;
  return {fmt::format("{}\nNo GPU: {}.\n", result::aligned(rows), survey.why_none),
          result::to_text(file)};
}

Report examples() {
  std::vector<result::Row> rows{{"example", "what it shows"}};
  result::Json list = result::Json::array();
  for (const EmbeddedFile& file : example_studies()) {
    rows.push_back({example_name(file), summary_of(file)});
    list.push_back({{"name", example_name(file)}, {"summary", summary_of(file)}});
  }
  return {result::aligned(rows) + "\nTo start from one: stiction example NAME > study.json\n",
          result::to_text({{"examples", list}})};
}

std::string example(const std::string& name) {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : example_studies()) {
    if (name == example_name(file) || name == file.name) return std::string(file.text);
    names.push_back(example_name(file));
  }
  throw InputError(
      fmt::format("there is no example called {}. {}", quote(name), suggestion(name, names)));
}

}  // namespace stiction
