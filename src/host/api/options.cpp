// What a caller gives beside a study.
#include "host/api/internals.hpp"

namespace stiction {

Context::Context() : data_(std::make_shared<Data>()) {}

std::size_t Context::kernels() const { return data_->kernels.size(); }

Diagnostics diagnostics_for(const Options& options) {
  return Diagnostics([on_warning = options.on_warning,
                      on_diagnostic = options.on_diagnostic](const Diagnostic& diagnostic) {
    if (on_warning) on_warning(diagnostic.message);
    if (on_diagnostic) on_diagnostic(diagnostic);
  });
}

}  // namespace stiction
