// A study, and checking it.
#include "host/api/internals.hpp"
#include "host/commands/check/check.hpp"
#include "host/records/record.hpp"
#include "host/support/text.hpp"

namespace stiction {

Study Study::from_file(const std::filesystem::path& path) {
  return Study(std::make_shared<const Data>(Data{commands::StudyFile::open(path)}));
}

Study Study::from_json(std::string_view text, const std::string& name) {
  return Study(std::make_shared<const Data>(Data{{{text, name}}}));
}

Study& Study::set(const std::string& key, const std::string& value) {
  Data changed = *data_;
  changed.file.document.set(key, value, study::study_keys(commands::sections()));
  data_ = std::make_shared<const Data>(std::move(changed));
  return *this;
}

Study& Study::set_record(const std::string& name, const TimeSeries& record) {
  records::require_sound_series(record, {.key = "model.inputs." + printable(name)});
  Data changed = *data_;
  changed.file.document.set_record(name, record);
  data_ = std::make_shared<const Data>(std::move(changed));
  return *this;
}

std::string Study::json() const { return result::to_text(data_->file.standing_alone()); }

study::Study checked_study(const Study& study, Command command) {
  return Internals::file(study).read(commands::definition_of(command).driver.reading);
}

std::vector<backend::Job> planned_jobs(const Study& study, Command command) {
  return commands::definition_of(command).driver.plan(checked_study(study, command));
}

Report check(const Study& study, const Options& options) {
  const commands::StudyFile& file = Internals::file(study);
  return commands::check_study(
      file.document.root(), [&](const study::Reading& reading) { return file.read(reading); },
      diagnostics_for(options));
}

}  // namespace stiction
