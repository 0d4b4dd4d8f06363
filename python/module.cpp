// The library's calls, one to one. python/stiction makes them Python's own.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <mutex>
#include <utility>

#include "stiction/stiction.hpp"

namespace {

namespace nb = nanobind;
using namespace stiction;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

// What one call's thread shares with the thread that watches it. No callback enters Python.
class Call {
 public:
  explicit Call(const Context& context) {
    options.context = context;
    options.interrupt = &interrupted_;
    options.on_progress = [this](double done) { progress_ = done; };
    options.on_diagnostic = [this](const Diagnostic& own) {
      const std::scoped_lock lock(mutex_);
      warnings_.push_back(own);
    };
  }

  void interrupt() { interrupted_ = true; }
  [[nodiscard]] double progress() const { return progress_; }

  std::vector<Diagnostic> take_warnings() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(warnings_, {});
  }

  Options options;

 private:
  std::atomic<bool> interrupted_ = false;
  std::atomic<double> progress_ = 0;
  std::mutex mutex_;
  std::vector<Diagnostic> warnings_;
};

// NumPy takes the numbers over.
nb::ndarray<nb::numpy, double> take_values(Array& array) {
  auto* values = new std::vector<double>(std::move(array.values));
  const nb::capsule owner(
      values, [](void* own) noexcept { delete static_cast<std::vector<double>*>(own); });
  return {values->data(), {values->size()}, owner};
}

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* kind, const char* message, const auto&... details) {
    const nb::object type = nb::module_::import_("stiction._errors").attr(kind);
    const nb::object text = nb::bytes(message).attr("decode")("utf-8", "replace");
    PyErr_SetObject(type.ptr(), type(text, details...).ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    const Place place = error.place();
    raise("InputError", error.what(), place.file, place.key, place.option, place.line,
          place.column);
  } catch (const MachineError& error) {
    raise("MachineError", error.what());
  } catch (const Interrupted& error) {
    raise("Stopped", error.what());
  }
}

void bind_values(nb::module_& module) {
  nb::enum_<Backend>(module, "Backend")
      .value("auto", Backend::Auto)
      .value("cpu", Backend::Cpu)
      .value("cuda", Backend::Cuda);
  nb::enum_<Table>(module, "Table")
      .value("default", Table::Default)
      .value("summary", Table::Summary)
      .value("series", Table::Series)
      .value("levels", Table::Levels)
      .value("histogram", Table::Histogram)
      .value("curve", Table::Curve)
      .value("fragility", Table::Fragility);
  nb::enum_<Command> commands(module, "Command");
  for (const Command command : study_commands())
    commands.value(std::string(command_name(command)).c_str(), command);

  using Text = std::string;
  using Numbers = std::vector<double>;
  nb::class_<Diagnostic>(module, "Diagnostic")
      .def_ro("code", &Diagnostic::code)
      .def_ro("message", &Diagnostic::message)
      .def_ro("point", &Diagnostic::point)
      .def_ro("observable", &Diagnostic::observable);
  nb::class_<Array>(module, "Array")
      .def_ro("dimensions", &Array::dimensions)
      .def_ro("shape", &Array::shape)
      .def_ro("labels", &Array::labels)
      .def("take_values", take_values);
  nb::class_<Paths>(module, "Paths")
      .def_ro("columns", &Paths::columns)
      .def_ro("array", &Paths::array)
      .def_ro("failed", &Paths::failed)
      .def_ro("keys", &Paths::keys)
      .def_ro("sweep", &Paths::sweep);
  nb::class_<Report>(module, "Report").def_ro("text", &Report::text).def_ro("json", &Report::json);
  nb::class_<TimeSeries>(module, "TimeSeries").def(nb::init<Numbers, Numbers>());
  nb::class_<MeasuredLoop>(module, "MeasuredLoop")
      .def(nb::init<Numbers, Numbers, Numbers, Numbers>());
  nb::class_<LoopColumns>(module, "LoopColumns").def(nb::init<Text, Text, Text, Text>());
  nb::class_<SpectrumSettings>(module, "SpectrumSettings")
      .def(nb::init<Numbers, double, double, Text, double, std::vector<std::size_t>, bool, Numbers,
                    Numbers>());
  nb::class_<PlotAxes>(module, "PlotAxes")
      .def(nb::init<Text, Text, Text, Text, Text, Text, Numbers, Numbers, Numbers,
                    std::vector<Text>, double, std::size_t>());
}

void bind_objects(nb::module_& module) {
  nb::class_<Context>(module, "Context").def(nb::init<>());
  nb::class_<Options>(module, "Options")
      .def_rw("backend", &Options::backend)
      .def_rw("threads", &Options::threads)
      .def_rw("audit", &Options::audit)
      .def_rw("checkpoint", &Options::checkpoint)
      .def_rw("checkpoint_seconds", &Options::checkpoint_seconds)
      .def("set_shard",
           [](Options& own, std::uint64_t index, std::uint64_t count) {
             own.shard = {index, count};
           })
      .def("set_deadline", [](Options& own, double seconds) {
        own.deadline =
            std::chrono::steady_clock::now() + std::chrono::duration_cast<std::chrono::nanoseconds>(
                                                   std::chrono::duration<double>(seconds));
      });
  nb::class_<Call>(module, "Call")
      .def(nb::init<const Context&>())
      .def_ro("options", &Call::options)
      .def("interrupt", &Call::interrupt)
      .def("progress", &Call::progress)
      .def("take_warnings", &Call::take_warnings);
  nb::class_<Study>(module, "Study")
      .def_static("from_file", &Study::from_file, Unlocked())
      .def_static("from_json", &Study::from_json, Unlocked())
      .def("with_setting", [](Study own, const std::string& key,
                              const std::string& value) { return Study(own.set(key, value)); })
      .def("with_record",
           [](Study own, const std::string& name, const TimeSeries& record) {
             return Study(own.set_record(name, record));
           })
      .def("json", &Study::json);
  nb::class_<Result>(module, "Result")
      .def_static("from_file", &Result::from_file, Unlocked())
      .def_static("from_json", &Result::from_json, Unlocked())
      .def("json", &Result::json, Unlocked())
      .def("csv", &Result::csv, Unlocked())
      .def("text", &Result::text, Unlocked())
      .def("array", &Result::array, Unlocked())
      .def("array_names", &Result::array_names, Unlocked())
      .def("save", &Result::save, Unlocked())
      .def("is_sound", &Result::is_sound)
      .def("failed_paths", &Result::failed_paths)
      .def("diagnostics", &Result::diagnostics);
}

}  // namespace

NB_MODULE(_core, module) {
  nb::register_exception_translator(raise_in_python);
  bind_values(module);
  bind_objects(module);
  module.def("version", version).def("example", example).def("examples", examples);
  module.def("devices", devices, Unlocked())
      .def("check", check, Unlocked())
      .def("compile", compile, Unlocked());
  module.def("perform", perform, Unlocked()).def("merge", merge, Unlocked());
  module.def("sample_paths", sample_paths, Unlocked());
  module.def("record_spectrum", record_spectrum, Unlocked())
      .def("response_spectrum", response_spectrum, Unlocked())
      .def("rotd_spectrum", rotd_spectrum, Unlocked())
      .def("rotd_response_spectrum", rotd_response_spectrum, Unlocked());
  module.def("identify", identify, Unlocked()).def("identify_loop", identify_loop, Unlocked());
  module.def("plot", plot, Unlocked())
      .def("plot_result", plot_result, Unlocked())
      .def("figure_data", figure_data, Unlocked());
}
