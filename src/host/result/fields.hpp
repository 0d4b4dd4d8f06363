// The fields of a result. Each of its types lists them once, in describe(), and that list serves to
// write JSON, to read it, and to gather arrays.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/stats/estimate.hpp"

namespace stiction::result {

// It is given each field by reference, and only a reader changes any. The `dimension` of a list is
// its name in arrays.
class Fields {
 public:
  using Key = std::string_view;
  using Visit = std::function<void()>;
  using VisitItem = std::function<void(std::size_t)>;

  Fields() = default;
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;
  virtual ~Fields() = default;

  // A real that is not finite does not exist, nor does an empty word.
  virtual void field(Key key, double& real) = 0;
  virtual void field(Key key, std::int64_t& count) = 0;
  virtual void field(Key key, bool& flag) = 0;
  virtual void field(Key key, std::string& word) = 0;
  // Lists of one dimension in one group have one length.
  virtual void field(Key key, Key dimension, std::vector<double>& reals) = 0;
  virtual void field(Key key, Key dimension, std::vector<std::int64_t>& counts) = 0;
  // A list of `rows` lists, which lie one after another in `reals`.
  virtual void table(Key key, Key down, Key across, std::size_t rows,
                     std::vector<double>& reals) = 0;

  virtual void group(Key key, const Visit& visit) = 0;

  // Whether a field that may be absent is there. A reader looks, and the others believe `is_there`.
  virtual bool has(Key /*key*/, bool is_there) { return is_there; }

  // A reader refuses the result unless this holds.
  virtual void require(bool /*holds*/, std::string_view /*otherwise*/) {}

  template <class Part>
  requires requires(Part part, Fields& fields) { part.describe(fields); }
  void field(Key key, Part& part) {
    group(key, [&] { part.describe(*this); });
  }

  template <class Value>
  void field(Key key, std::optional<Value>& value) {
    if (has(key, value.has_value())) field(key, value ? *value : value.emplace());
  }

  template <class Part>
  void field(Key key, std::unique_ptr<Part>& part) {
    if (!has(key, part != nullptr)) return;
    if (!part) part = std::make_unique<Part>();
    field(key, *part);
  }

  template <class Part>
  void list(Key key, Key dimension, std::vector<Part>& parts) {
    parts.resize(length(key, parts.size()));
    items(key, dimension, parts.size(), [&](std::size_t i) { parts[i].describe(*this); });
  }

  // Each under its member `name`, in the group that is being described.
  template <class Part>
  void by_name(std::vector<Part>& parts) {
    for (std::string& name : names_to_read()) parts.emplace_back().name = std::move(name);
    for (Part& part : parts) field(part.name, part);
  }

  template <class Part>
  void by_name(Key key, std::vector<Part>& parts) {
    group(key, [&] { by_name(parts); });
  }

  // The same for two kinds of part. Only the second has the field `mark`.
  template <class Part, class Marked>
  void by_name(Key key, std::vector<Part>& parts, Key mark, std::vector<Marked>& marked) {
    group(key, [&] {
      for (const std::string& name : names_to_read())
        group(name, [&] {
          (has(mark, false) ? marked.emplace_back().name : parts.emplace_back().name) = name;
        });
      for (Part& part : parts) field(part.name, part);
      for (Marked& part : marked) field(part.name, part);
    });
  }

  // An enumerator, as its word among `words`.
  template <class Choice>
  void choice(Key key, Choice& chosen, std::span<const std::string_view> words) {
    const std::string_view own = words[static_cast<std::size_t>(chosen)];
    std::string word(own);
    field(key, word);
    if (word == own) return;
    const auto found = std::find(words.begin(), words.end(), word);
    require(found != words.end(), std::string(key) + " is none of those that this version knows");
    chosen = static_cast<Choice>(found - words.begin());
  }

  // As "mean" and "stderr".
  void mean(stats::Estimate& estimate) {
    field("mean", estimate.value);
    field("stderr", estimate.standard_error);
  }

  void mean(Key key, stats::Estimate& estimate) {
    group(key, [&] { mean(estimate); });
  }

  // As "value" and "stderr", under `key`.
  void value(Key key, stats::Estimate& estimate) {
    group(key, [&] {
      field("value", estimate.value);
      field("stderr", estimate.standard_error);
    });
  }

  // As KEY and KEY_stderr.
  void with_stderr(const std::string& key, std::optional<stats::Estimate>& estimate) {
    if (!has(key, estimate.has_value())) return;
    stats::Estimate& own = estimate ? *estimate : estimate.emplace();
    field(key, own.value);
    field(key + "_stderr", own.standard_error);
  }

 private:
  virtual std::size_t length(Key /*key*/, std::size_t own) { return own; }
  virtual void items(Key key, Key dimension, std::size_t count, const VisitItem& visit) = 0;
  virtual std::vector<std::string> names_to_read() { return {}; }
};

struct NamedMean {
  std::string name = {};
  stats::Estimate estimate = {};

  void describe(Fields& fields) { fields.mean(estimate); }
};

}  // namespace stiction::result
