#include "host/study/zip.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "host/study/sweep.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

std::vector<std::vector<std::string>> zipped_keys(const Field& study) {
  constexpr const char* form = R"(a list of groups of keys, such as [["a", "b"]])";
  const auto zip = study.find("zip");
  if (zip && !zip->is_list()) zip->fail_type(form);
  std::vector<std::vector<std::string>> groups;
  for (const Field& group : zip ? zip->items() : std::vector<Field>()) {
    if (!group.is_list()) group.fail(fmt::format("this is not a group. Give {}.", form));
    groups.emplace_back();
    for (const Field& key : group.items()) groups.back().push_back(plain_name(key.text()));
  }
  return groups;
}

void zip_axes(const Field& study, std::vector<Axis>& axes) {
  std::map<std::string, Axis*> by_key;
  for (Axis& axis : axes) by_key.emplace(axis.key, &axis);
  std::map<std::string, std::size_t> ranks;  // within the groups
  const std::vector<std::vector<std::string>> groups = zipped_keys(study);
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const std::vector<std::string>& keys = groups[group];
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const Field place = study.at("zip").item(group).item(i);
      if (!by_key.contains(keys[i])) {
        std::vector<std::string> known;
        for (const Axis& axis : axes) known.push_back(axis.key);
        place.fail(fmt::format(
            "{} is neither a key of \"sweep\" nor an input with a list. {}", quote(keys[i]),
            known.empty() ? R"(Sweep it, or remove "zip".)" : suggestion(keys[i], known)));
      }
      if (!ranks.emplace(keys[i], i).second) {
        place.fail(fmt::format("{} is zipped twice. Name it once, in one group.", quote(keys[i])));
      }
      Axis& axis = *by_key.at(keys[i]);
      const Axis& first = *by_key.at(keys[0]);
      if (axis.size() != first.size()) {
        place.fail(fmt::format("{} has {}, but {} has {}. Give zipped lists equal lengths.",
                               quote(axis.key), counted(axis.size(), "value"), quote(first.key),
                               first.size()));
      }
      axis.zip = first.key;
    }
  }
  const auto order = [&](const Axis& axis) {
    return std::pair(axis.dimension(), axis.zip.empty() ? 0 : ranks.at(axis.key));
  };
  std::ranges::stable_sort(axes, [&](const Axis& a, const Axis& b) { return order(a) < order(b); });
}

}  // namespace stiction::study
