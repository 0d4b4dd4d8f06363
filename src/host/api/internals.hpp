// What lies behind the public classes, for the library's own files and for the tests.
#pragma once

#include "host/commands/registry.hpp"
#include "host/commands/shared/study_file.hpp"
#include "host/runtime/kernel_store.hpp"
#include "stiction/stiction.hpp"

namespace stiction {

struct [[gnu::visibility("hidden")]] Study::Data {
  commands::StudyFile file;
};

struct [[gnu::visibility("hidden")]] Result::Data {
  result::Result result;
  std::vector<std::filesystem::path> sources;  // which it must not be saved over
};

struct [[gnu::visibility("hidden")]] Context::Data {
  runtime::KernelStore kernels;
};

struct [[gnu::visibility("hidden")]] Internals {
  static const commands::StudyFile& file(const Study& study) { return study.data_->file; }

  // Throws InputError on a rank that does not lead.
  static const result::Result& data(const Result& result);

  static Result wrap(result::Result result, std::vector<std::filesystem::path> sources = {});

  static runtime::KernelStore* kernels(const Options& options) {
    return options.context ? &options.context->data_->kernels : nullptr;
  }
};

// It passes each warning on to the options' callbacks.
Diagnostics diagnostics_for(const Options& options);

// It refers to `study`, which must outlive it.
study::Study checked_study(const Study& study, Command command);

std::vector<backend::Job> planned_jobs(const Study& study, Command command);

// At least one, with the most telling first. Throws InputError for axes that the result lacks.
plotting::Figures figures_of(const result::Result& result, const PlotAxes& axes);

// The HTML page. `result` is null for saved paths.
std::string report_of(const std::string& title, const result::Result* result,
                      const plotting::Figures& figures);

// The extension, in lower case. Throws InputError unless it is one of `allowed`, and the file is
// none of `sources`.
std::string require_extension(const std::filesystem::path& path,
                              const std::vector<std::string>& allowed,
                              const std::vector<std::filesystem::path>& sources);

}  // namespace stiction
