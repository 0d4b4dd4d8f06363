// Each strong-motion format gives its samples, or the line at which it is damaged.
#include <gtest/gtest.h>

#include <algorithm>

#include "fuzz/targets.hpp"
#include "host/records/record.hpp"
#include "host/support/text.hpp"
#include "support/checks.hpp"
#include "support/strong_motion.hpp"

namespace stiction::test {
namespace {

records::Record channel_of(const std::string& text, std::size_t channel = 1) {
  return records::parse_record(text, "motion", {.channel = channel});
}

class StrongMotion : public ::testing::TestWithParam<MotionFile> {};

TEST_P(StrongMotion, GivesItsSamplesInAnyCaseAndWithAnyLineEnds) {
  const MotionFile& file = GetParam();
  for (const std::string& text :
       {file.text, lowercase(file.text), replaced(file.text, "\n", "\r\n"),
        "\xEF\xBB\xBF" + file.text + "\n\n", "A title\n" + file.text}) {
    const records::Record record = channel_of(text);
    EXPECT_EQ(record.values, motion_values());
    EXPECT_DOUBLE_EQ(record.times.back(), 0.22);
    EXPECT_EQ(record.unit, file.unit);
    EXPECT_EQ(record.quantity, records::Record::Quantity::Acceleration);
  }
  EXPECT_TRUE(fuzz::strong_motion(file.text));
}

TEST_P(StrongMotion, NeedsAChannelOnlyWhereThereAreSeveral) {
  const MotionFile& file = GetParam();
  if (file.channels == 1) {
    EXPECT_EQ(channel_of(file.text, 0).values, motion_values());
    EXPECT_TRUE(refuses([&] { channel_of(file.text, 2); }, {"one record"}));
  } else {
    EXPECT_EQ(channel_of(file.text, 2).values[2], -motion_values()[2]);
    EXPECT_TRUE(refuses([&] { channel_of(file.text, 0); }, {"channels 1 (", "2 (", "`channel`"}));
  }
  EXPECT_TRUE(refuses(
      [&] {
        records::parse_record(file.text, "motion", {"", 1, 0.01});
      },
      {"`dt` is 0.01", "0.02 apart"}));
}

TEST_P(StrongMotion, IsRefusedWithItsLineWhereverItIsCut) {
  const MotionFile& file = GetParam();
  const std::string whole = file.text.substr(0, file.text.size() / file.channels);
  for (std::size_t end = whole.find('\n'); end + 1 < whole.size(); end = whole.find('\n', end + 1))
    EXPECT_TRUE(refuses([&] { channel_of(whole.substr(0, end + 1)); }, {"motion: line "})) << end;
}

TEST_P(StrongMotion, IsRefusedWithTheLineOfADamagedValue) {
  std::string text = GetParam().text;
  const std::size_t place = text.find(GetParam().format == "knet" ? "48682" : "12345.5");
  text[place + 1] = '?';
  const auto line = 1 + std::count(text.begin(), text.begin() + std::ptrdiff_t(place), '\n');
  EXPECT_TRUE(refuses([&] { channel_of(text); }, {"line " + std::to_string(line) + ":"}));
}

INSTANTIATE_TEST_SUITE_P(Formats, StrongMotion, ::testing::ValuesIn(motion_files()),
                         [](const auto& own) { return own.param.format; });

TEST(StrongMotionHeader, IsHeldToItsCountAndItsQuantity) {
  const std::vector<MotionFile> files = motion_files();
  const auto changed = [&](std::size_t file, const char* from, const char* to) {
    return [text = replaced(files[file].text, from, to)] { return channel_of(text); };
  };
  EXPECT_TRUE(refuses(changed(1, "NDATA: 12", "NDATA: 11"), {"announces 11", "has 12"}));
  EXPECT_TRUE(refuses(changed(3, "12 points of accel", "13 points of accel"), {"13", "has 12"}));
  EXPECT_TRUE(refuses(changed(2, "5.0000000E+01", "1.7000000E+38"), {"unevenly"}));
  EXPECT_TRUE(refuses(changed(1, "ACCELERATION", "ACCELERATION RESPONSE SPECTRUM"), {"history"}));
  EXPECT_EQ(changed(1, "ACCELERATION", "VELOCITY")().quantity, records::Record::Quantity::Velocity);
  EXPECT_EQ(changed(2, "2 CORRECTED", "1 UNCORRECTED")().diagnostics.at(0).code,
            "record-uncorrected");
}

}  // namespace
}  // namespace stiction::test
