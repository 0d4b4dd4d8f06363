// Changes a study as a tree. Nearly every change of its bytes would stop at the JSON parser.
#include <algorithm>
#include <array>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <random>
#include <string>
#include <vector>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace {

using nlohmann::json;
using Random = std::mt19937;

template <class Items>
auto& any_of(Items& items, Random& random) {
  return items[random() % items.size()];
}

// The root comes first. `depth` keeps the recursion off the end of the stack.
void collect(json& value, json::json_pointer place, std::vector<json::json_pointer>& places,
             int depth = 0) {
  places.push_back(place);
  if (!value.is_structured() || depth > 8) return;
  for (auto& item : value.items()) collect(item.value(), place / item.key(), places, depth + 1);
}

json::json_pointer any_place(json& study, Random& random) {
  std::vector<json::json_pointer> places;
  collect(study, json::json_pointer(), places);
  return places[1 + random() % (places.size() - 1)];
}

std::string mutated(std::string text) {
  const std::size_t size = text.size();
  text.resize(size + 16);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
  return text;
}

void change(json& study, Random& random) {
  static const json awkward = json::parse(R"json([
    0, -1, 1, 2, 3, 0.5, 1e-320, 1e-9, 1e19, 1.7e308, -1.7e308, "0/0", "1/0", "-1/0", "", "t", "x",
    "dt", "dW", "normal(0, 1)", "x[1..0]", "i for i in 1..0", true, null, [], [[]], {}, [0, 0]
  ])json");
  const json::json_pointer place = any_place(study, random);
  json& value = study[place];
  json& parent = study[place.parent_pointer()];
  switch (random() % 8) {
    case 0: value = json(study[any_place(study, random)]); break;
    case 1: value = random() % 2 == 0 ? json::array({value}) : json::array({value, value}); break;
    case 2:
      if (parent.is_array()) {
        parent.erase(std::stoul(place.back()));
      } else {
        parent.erase(place.back());
      }
      break;
    case 3:
      if (parent.is_array()) {
        parent.push_back(json(value));
      } else {
        parent[mutated(place.back())] = json(value);
      }
      break;
    case 4:
      if (value.is_string()) value = mutated(value.get<std::string>());
      break;
    default: value = any_of(awkward, random);
  }
}

json parsed(const std::uint8_t* data, std::size_t size) {
  const json study = json::parse(data, data + size, nullptr, false, true);
  return study.is_object() ? study : json::object();
}

// The padding varies the length, which chooses the command.
std::size_t written(const json& study, Random& random, std::uint8_t* out, std::size_t room) {
  const std::string text =
      study.dump(-1, ' ', false, json::error_handler_t::ignore) + std::string(random() % 5, ' ');
  const std::size_t size = std::min(text.size(), room);
  std::copy_n(text.begin(), size, out);
  return size;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  Random random(seed);
  json study = parsed(data, size);
  if (study.empty() || random() % 16 == 0) return LLVMFuzzerMutate(data, size, room);
  change(study, random);
  return written(study, random, data, room);
}

// A part of one study goes to the same place in the other, or as near to it as that has.
extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                                 const std::uint8_t* second,
                                                 std::size_t second_size, std::uint8_t* out,
                                                 std::size_t room, unsigned seed) {
  Random random(seed);
  json study = parsed(first, first_size);
  json donor = parsed(second, second_size);
  if (donor.empty()) return 0;
  json::json_pointer place = any_place(donor, random);
  while (!study.contains(place.parent_pointer()) || !study[place.parent_pointer()].is_object()) {
    place.pop_back();
  }
  study[place] = donor[place];
  return written(study, random, out, room);
}
// NOLINTEND(readability-identifier-naming)
