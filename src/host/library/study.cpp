#include "host/ensemble/plan.hpp"
#include "host/io/description.hpp"
#include "host/library/internals.hpp"
#include "host/support/files.hpp"
#include "host/support/limits.hpp"

namespace stiction {

Study Study::from_file(const std::filesystem::path& path) {
  return Study(std::make_shared<const Data>(
      Data{{read_file(path, limits::file_bytes), path.string()}, std::filesystem::absolute(path)}));
}

Study Study::from_json(std::string_view text, const std::string& name) {
  return Study(std::make_shared<const Data>(Data{{text, name}, {}}));
}

Study& Study::set(const std::string& key, const std::string& value) {
  Data changed = *data_;
  changed.document.set(key, value);
  data_ = std::make_shared<const Data>(std::move(changed));
  return *this;
}

std::vector<std::filesystem::path> Internals::sources(const Study& study) {
  return {study.data_->file};
}

model::Study checked_study(const Study& study, Command command) {
  return model::read_study(Internals::root(study), purpose_of(command));
}

Report check(const Study& study, const Options& options) {
  const model::Study checked = model::read_study(Internals::root(study), model::Purpose::Check);
  // Planning finds what is past the limits on size.
  ensemble::plan(checked, model::Purpose::Run);
  if (checked.variants[0].convergence) ensemble::plan(checked, model::Purpose::Converge);
  Warnings warnings(options);
  for (const std::string& warning : checked.warnings) warnings.add(warning);
  return io::describe(checked);
}

}  // namespace stiction
