#include "host/result/json_writer.hpp"

#include <utility>

#include "host/study/result_format.hpp"
#include "host/support/diagnostics.hpp"

namespace stiction::result {
namespace {

class JsonWriter final : public Fields {
 public:
  explicit JsonWriter(Json& object) : object_(&object) {}

  void field(Key key, double& real) override { add(key, figure(real)); }
  void field(Key key, std::int64_t& count) override { add(key, count); }
  void field(Key key, bool& flag) override { add(key, flag); }
  void field(Key key, std::string& word) override { add(key, word.empty() ? Json() : Json(word)); }

  void field(Key key, Key /*dimension*/, std::vector<double>& reals) override {
    Json list = Json::array();
    for (const double real : reals) list.push_back(figure(real));
    add(key, std::move(list));
  }

  void field(Key key, Key /*dimension*/, std::vector<std::int64_t>& counts) override {
    add(key, counts);
  }

  void table(Key key, Key /*down*/, Key /*across*/, std::size_t rows,
             std::vector<double>& reals) override {
    Json list(rows, Json::array());
    for (std::size_t i = 0; i < reals.size(); ++i)
      list[i / (reals.size() / rows)].push_back(figure(reals[i]));
    add(key, std::move(list));
  }

  void group(Key key, const Visit& visit) override { add(key, object_of(visit)); }

 private:
  void items(Key key, Key /*dimension*/, std::size_t count, const VisitItem& visit) override {
    Json list = Json::array();
    for (std::size_t i = 0; i < count; ++i) list.push_back(object_of([&] { visit(i); }));
    add(key, std::move(list));
  }

  Json object_of(const Visit& visit) {
    Json own = Json::object();
    Json* outer = std::exchange(object_, &own);
    visit();
    object_ = outer;
    return own;
  }

  // An ordered object copies all its members each time that it grows, so most get room at once.
  void add(Key key, Json value) {
    constexpr std::size_t usual_members = 12;
    auto& members = object_->get_ref<Json::object_t&>();
    members.reserve(usual_members);
    members.emplace_back(std::string(key), std::move(value));
  }

  Json* object_;
};

// As to_text() prints it inside `depth` lists or objects.
std::string nested_text(const Json& value, std::size_t depth) {
  std::string text;
  for (const char byte : to_text(value)) {
    text += byte;
    if (byte == '\n') text.append(depth, ' ');
  }
  text.resize(text.size() - 1 - depth);
  return text;
}

}  // namespace

Json point_json(const std::vector<Coordinate>& coordinates, std::size_t entry) {
  Json point = Json::object();
  for (const Coordinate& coordinate : coordinates) point[coordinate.key] = coordinate.at(entry);
  return point;
}

Json entry_json(const Result& result, std::size_t entry) {
  Json object = Json::object();
  object["point"] = point_json(result.coordinates, entry);
  JsonWriter writer(object);
  result.entries.at(entry)->describe(writer);
  return object;
}

void add_diagnostics(const std::vector<Diagnostic>& diagnostics, Json& file) {
  Json list = Json::array();
  for (const Diagnostic& diagnostic : diagnostics) {
    Json item{{"code", diagnostic.code}, {"message", diagnostic.message}};
    if (diagnostic.point) item["point"] = *diagnostic.point;
    if (!diagnostic.observable.empty()) item["observable"] = diagnostic.observable;
    list.push_back(std::move(item));
  }
  file["warnings"] = messages_of(diagnostics);
  file["diagnostics"] = std::move(list);
}

Json outline_json(const Result& result) {
  Json file{
      {"format", study::result_format}, {"version", result.version}, {"command", result.command}};
  if (!result.study.is_null()) file["study"] = result.study;
  if (!result.record.is_null()) file["record"] = result.record;
  file["results"] = Json::array();
  for (FragilityCurve curve : result.fragility) {
    Json object{{"point", curve.point}};
    JsonWriter writer(object);
    curve.describe(writer);
    file["fragility"].push_back(std::move(object));
  }
  add_diagnostics(result.diagnostics, file);
  JsonWriter writer(file);
  // A writer changes no field.
  const_cast<Result&>(result).describe_provenance(writer);
  return file;
}

void write_json(const Result& result, const Sink& sink) {
  const Json outline = outline_json(result);
  const char* lead = "{\n \"";
  for (const auto& member : outline.items()) {
    sink(std::exchange(lead, ",\n \"") + member.key() + "\": ");
    if (member.key() != "results") {
      sink(nested_text(member.value(), 1));
      continue;
    }
    for (std::size_t entry = 0; entry < result.entries.size(); ++entry) {
      sink((entry == 0 ? "[\n  " : ",\n  ") + nested_text(entry_json(result, entry), 2));
    }
    sink("\n ]");
  }
  sink("\n}\n");
}

}  // namespace stiction::result
