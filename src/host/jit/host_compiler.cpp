#include "host/jit/host_compiler.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/utsname.h>

#include <algorithm>
#include <atomic>
#include <fstream>

#include "host/support/embedded.hpp"
#include "host/support/files.hpp"
#include "host/support/hash.hpp"
#include "host/support/process.hpp"
#include "stiction/error.hpp"

namespace stiction::jit {
namespace fs = std::filesystem;
namespace {

std::string architecture() {
  utsname system{};
  ::uname(&system);
  return static_cast<const char*>(system.machine);
}

// A large model is mostly straight lines of arithmetic, on which -O2 spends seconds and gains
// little.
// Replacing temporaries by their expressions would only crowd the registers.
std::vector<std::string> optimisation_for(const std::string& source) {
  constexpr std::size_t large = 100'000;
  if (source.size() <= large) return {"-O2"};
  return {"-O1", "-fno-tree-ter"};
}

std::vector<std::string> chosen_program() {
  if (std::string named = environment("STICTION_CXX"); !named.empty()) return {std::move(named)};
  const std::string zig = environment("STICTION_ZIG");
  if (zig.empty()) return {"c++"};
  const auto trial = run_program({"c++", "-std=c++20", "-E", "-x", "c++", "/dev/null"});
  if (trial && trial->succeeded) return {"c++"};
  return {zig, "c++", "-nostdlib++"};
}

void write_scratch(const fs::path& path, std::string_view text) {
  std::error_code reported_below;
  fs::create_directories(path.parent_path(), reported_below);
  std::ofstream file(path, std::ios::binary);
  if (!(file << text << std::flush)) {
    throw MachineError(fmt::format(
        "cannot write {}. Free some space, or set TMPDIR to another folder.", path.string()));
  }
}

// dlopen knows a library by its path, and descriptors are reused. Spelling a serial number in "/"
// and "./" gives each load a path of its own.
std::string unique_path_to(const Descriptor& file) {
  static std::atomic<std::uint64_t> serial = 0;
  std::string path = "/proc/self/fd/";
  for (std::uint64_t bits = ++serial; bits != 0; bits >>= 1U) path += (bits & 1U) != 0 ? "./" : "/";
  return path + std::to_string(file.get());
}

}  // namespace

const std::string& kernel_headers_hash() {
  static const std::string hash = [] {
    std::string all;
    for (const EmbeddedFile& header : kernel_headers()) {
      all += fmt::format("{}\n{}\n", header.name, header.text);
    }
    return content_hash(all);
  }();
  return hash;
}

// g++ 12 fuses multiply-adds in its SLP vectoriser even under -ffp-contract=off. The target's own
// flags come last, and so prevail.
HostCompiler::HostCompiler(CpuTarget target)
    : program_(chosen_program()), flags_(std::move(target.flags)) {
  std::vector<std::string> question = program_;
  question.emplace_back("--version");
  if (const auto answer = run_program(question); answer && answer->succeeded)
    version_ = answer->output;
  flags_.insert(
      flags_.begin(),
      {"-std=c++20", "-fpeel-loops", "-ffp-contract=off", "-fno-tree-slp-vectorize",
       "-fno-math-errno", "-fno-exceptions", "-fno-rtti", "-fvisibility=hidden", "-fPIC", "-shared",
       "-pipe", "-w", fmt::format("-DSTICTION_VECTOR_BYTES={}", target.vector_bytes)});
}

std::string HostCompiler::recipe(const std::string& source) const {
  return fmt::format("{}\n{} {}\n{}\n{}", architecture(), fmt::join(optimisation_for(source), " "),
                     fmt::join(flags_, " "), kernel_headers_hash(), source);
}

std::optional<std::string> HostCompiler::find(const std::string& source, const Cache& cache) const {
  return cache.find(recipe(source), version_);
}

std::string HostCompiler::compile(const std::string& source, Cache& cache) const {
  keep_source(source);
  return cache.get(recipe(source), version_, [&] { return run_compiler(source); });
}

std::string HostCompiler::run_compiler(const std::string& source) const {
  const TemporaryFolder folder;
  for (const EmbeddedFile& header : kernel_headers()) {
    write_scratch(folder.path() / header.name, header.text);
  }
  const fs::path input = folder.path() / "model.cpp";
  const fs::path output = folder.path() / "model.so";
  write_scratch(input, source);

  std::vector<std::string> command = optimisation_for(source);
  command.insert(command.begin(), program_.begin(), program_.end());
  command.insert(command.end(), flags_.begin(), flags_.end());
  command.insert(command.end(),
                 {"-I", folder.path().string(), input.string(), "-o", output.string()});
  // zig spells processors its own way.
  if (program_.size() > 1)
    std::ranges::replace(command, std::string("-march=x86-64"), std::string("-march=x86_64"));
  const std::optional<Finished> finished = run_program(command);
  if (!finished) {
    throw MachineError(
        fmt::format("a C++ compiler is needed the first time that a model runs on a CPU, and "
                    "\"{}\" was not found. Install one "
                    "(on Debian or Ubuntu: apt install g++; with pip: stiction[compiler]), or name "
                    "it in STICTION_CXX.",
                    program_[0]));
  }
  if (!finished->succeeded) {
    throw MachineError(
        fmt::format("\"{}\" could not compile the model. It must support C++20, as g++ 11 and "
                    "clang 14 do; STICTION_CXX names "
                    "another compiler. It said:\n{:.3000}",
                    program_[0], finished->output));
  }
  return read_file(output, std::size_t{1} << 30U);
}

LoadedLibrary::LoadedLibrary(const std::string& bytes) {
  const Descriptor file(::memfd_create("stiction-kernel", MFD_CLOEXEC));
  try {
    file.write_all(bytes);
  } catch (const std::system_error& error) {
    throw MachineError(fmt::format("cannot load the compiled model: {}.", error.code().message()));
  }
  handle_ = ::dlopen(unique_path_to(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle_ == nullptr) {
    throw MachineError(
        fmt::format("cannot load the compiled model: {}. /proc must be mounted, and the system "
                    "must allow code to run from memory.",
                    ::dlerror()));
  }
}

LoadedLibrary::~LoadedLibrary() { ::dlclose(handle_); }

void* LoadedLibrary::symbol(const char* name) const {
  void* address = ::dlsym(handle_, name);
  if (address == nullptr) {
    throw MachineError(fmt::format(
        "the compiled model has no {}. Check that STICTION_CXX names a C++ compiler.", name));
  }
  return address;
}

}  // namespace stiction::jit
