// Numbers and lists as bytes, exactly: for checkpoints, shards and messages between ranks.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace stiction {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

// The bytes are not what a ByteWriter of this program wrote.
class Malformed : public std::runtime_error {
 public:
  Malformed() : std::runtime_error("stored or received work is malformed") {}
};

inline void require_sound(bool is_sound) {
  if (!is_sound) throw Malformed();
}

// A Word below is made of 8-byte numbers, with no padding.
struct ByteWriter {
  std::string bytes = {};

  void number(std::uint64_t value) { append(&value, sizeof value); }
  void real(double value) { append(&value, sizeof value); }

  void text(std::string_view value) {
    number(value.size());
    bytes += value;
  }

  template <class Word>
  void list(const std::vector<Word>& values) {
    number(values.size());
    if (!values.empty()) append(values.data(), values.size() * sizeof(Word));
  }

 private:
  void append(const void* data, std::size_t size) {
    bytes.append(static_cast<const char*>(data), size);
  }
};

// Throws Malformed. It never allocates more than it has bytes left.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] bool at_end() const { return bytes_.empty(); }

  std::uint64_t number() {
    std::uint64_t value = 0;
    std::memcpy(&value, take(1, sizeof value).data(), sizeof value);
    return value;
  }

  double real() { return std::bit_cast<double>(number()); }
  std::string text() { return std::string(take(number(), 1)); }

  template <class Word>
  std::vector<Word> list() {
    const std::string_view all = take(number(), sizeof(Word));
    std::vector<Word> values(all.size() / sizeof(Word));
    if (!all.empty()) std::memcpy(static_cast<void*>(values.data()), all.data(), all.size());
    return values;
  }

 private:
  std::string_view take(std::uint64_t count, std::size_t size) {
    require_sound(count <= bytes_.size() / size);
    const std::string_view taken = bytes_.substr(0, count * size);
    bytes_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view bytes_;
};

}  // namespace stiction
