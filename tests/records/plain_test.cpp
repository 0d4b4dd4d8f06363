// Files with no times of their own, and matrices.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "host/records/matrix.hpp"
#include "host/records/record.hpp"
#include "support/checks.hpp"

namespace stiction::test {
namespace {

records::Record spaced(const std::string& text, double dt = 0.25, const std::string& column = "") {
  return records::parse_record(text, "a.txt", {column, 0, dt});
}

const std::vector<double> five_values{2, -1.5, 0.25, -3, 1};

TEST(ValuesAlone, RunAlongTheRowsFromTimeZero) {
  for (const char* text : {
           "2\n-1.5\n0.25\n-3\n1\n",
           "acc (g)\r\n2\r\n\r\n-1,5\r\n0,25\r\n-3\r\n1\r\nEnd\r\n",
           "A title\n2 -1.5 0.25\n-3 1\n",
           "2,-1.5\n0.25,-3\n1\n",
           "2;-1,5\n0,25;-3\n1\n",
           " .2E+01-.15E+01 .25E+00\n-.3E+01 .1E+01\n*** End Data ***\n",
           "No.,a\n1,2\n2,-1.5\n3,0.25\n4,-3\n5,1\n",
           ",a\n0,2\n1,-1.5\n2,0.25\n3,-3\n4,1\n",
           "Point;a\n10;2\n20;-1,5\n30;0,25\n40;-3\n50;1\n",
           "1 2\n2 -1.5\n3 0.25\n4 -3\n5 1\n",
       }) {
    EXPECT_EQ(spaced(text).values, five_values) << text;
    EXPECT_EQ(spaced(text).times, (std::vector<double>{0, 0.25, 0.5, 0.75, 1})) << text;
  }
  EXPECT_EQ(spaced("NS,EW\n1,2\n0,-1.5\n3,0.25\n1,-3\n0,1\n", 0.25, "ew").values, five_values);
  EXPECT_EQ(spaced("Acceleration (g's)\n1.5\n2\n").unit, "g");
}

TEST(ValuesAlone, AndRowNumbersNeedTheirSpacing) {
  for (const char* text :
       {"2\n-1.5\n0.25\n", "Step,a\n1,2\n2,-1.5\n", ",a\n0,2\n1,-1.5\n", "index a\n0 2\n2 -1.5\n"})
    EXPECT_TRUE(refuses([&] { spaced(text, 0); }, {"no times", "`dt`"})) << text;
  EXPECT_EQ(spaced(",a\n0,2\n0.5,-1.5\n", 0).times[1], 0.5);
  std::string unnamed;
  for (int i = 0; i < 12; ++i) unnamed += fmt::format("{} {}\n", i, std::sin(i));
  EXPECT_EQ(spaced(unnamed, 0).diagnostics.at(0).code, "record-row-numbers");
}

TEST(ValuesAlone, AreRefusedWhereASampleMayBeMissing) {
  EXPECT_TRUE(refuses([] { spaced("1.5 2 3\n-1 2\n1 2 0.5\n"); }, {"line 2", "3 numbers"}));
  EXPECT_TRUE(refuses([] { spaced("1.5\n2\nNaN\n"); }, {"line 3", "NaN"}));
  EXPECT_TRUE(refuses([] { spaced("NaN\n1.5\n2\n"); }, {"line 1", "NaN"}));
  EXPECT_TRUE(refuses([] { spaced("1.5\n2\nEnd\n3\n"); }, {"line 3", "End"}));
  EXPECT_TRUE(refuses([] { spaced("n,a\n1,2.5\n2,1\n4,0\n"); }, {"4 follows 2"}));
  EXPECT_TRUE(refuses([] { spaced("time,a\n0,2.5\n1,1\n2,0\n"); }, {"`dt` is 0.25", "1 apart"}));
}

// 300 rows of a signal that starts at rest.
std::string rows_from(const std::function<std::string(int row, double value)>& row) {
  std::string text;
  for (int i = 0; i < 300; ++i) text += row(i, 0.3 * std::sin(0.01 * i) * std::sin(0.3 * i)) + '\n';
  return text;
}

std::string only_code(const records::Record& record) {
  return record.diagnostics.size() == 1 ? record.diagnostics[0].code : "";
}

TEST(ValuesAlone, AreRefusedWithACountOrAnEndMarkAmongThem) {
  const std::string column = rows_from([](int, double value) { return fmt::format("{}", value); });
  for (const char* header : {"300\n0.25\n", "0.25\n300\n", "301\n", "1940\n"})
    EXPECT_TRUE(refuses([&] { spaced(header + column); }, {"first rows", "put #"})) << header;
  EXPECT_TRUE(refuses([&] { spaced(column + "-999\n"); }, {"last rows", "999"}));
  EXPECT_EQ(spaced("300\n" + column).values.size(), 300);
}

TEST(PlainFiles, WarnWhereTheyMayBeMisread) {
  const std::string column = rows_from([](int, double value) { return fmt::format("{}", value); });
  EXPECT_EQ(only_code(spaced("Station 4, dt = 0.02 s\n" + column)), "record-spacing");
  EXPECT_TRUE(spaced("dt: 0.25s\n" + column).diagnostics.empty());
  EXPECT_EQ(only_code(spaced(rows_from([](int row, double) { return fmt::format("{}", row); }))),
            "record-row-numbers");
  const std::string gapped = rows_from([](int row, double value) {
    return fmt::format("{} {}", 0.25 * (row < 100 ? row : row + 7), value);
  });
  EXPECT_EQ(only_code(spaced(gapped, 0)), "record-gap");
  const std::string along = rows_from([](int row, double) {
    return fmt::format("{} {} {}", std::sin(0.6 * row), std::sin(0.6 * row + 0.2),
                       std::sin(0.6 * row + 0.4));
  });
  EXPECT_EQ(only_code(spaced(along, 0.25, "1")), "record-columns");
  std::string late_components;
  for (int i = 0; i < 3000; ++i) late_components += fmt::format("{0} {0}\n", 1e-4 * std::sin(i));
  late_components +=
      rows_from([](int, double value) { return fmt::format("{} {}", value, -value); });
  EXPECT_EQ(only_code(spaced(late_components)), "record-columns");
}

TEST(Tables, TellATimeStepFromATimeAndRefuseSeveralSamplesInARow) {
  const std::string counted =
      rows_from([](int row, double value) { return fmt::format("{},{}", row, value); });
  EXPECT_TRUE(refuses([&] { spaced("Time step,a\n" + counted, 0); }, {"row numbers", "`dt`"}));
  EXPECT_EQ(spaced("time_step,acc_cm_s2\n" + counted).times[2], 0.5);
  EXPECT_EQ(spaced("Time step,a\n0,1\n0.5,2\n", 0).times[1], 0.5);
  for (const char* header : {"n,acc_cm_s2\n", "n,a (cm s-2)\n", "Units: cm/s2\nn,a\n"})
    EXPECT_EQ(spaced(header + counted).unit, "cm/s^2") << header;
  const std::string pairs = rows_from([](int row, double value) {
    return fmt::format("{} {} {} {}", 0.5 * row, value, 0.5 * row + 0.25, value);
  });
  EXPECT_TRUE(refuses([&] { spaced(pairs, 0, "2"); }, {"several samples"}));
}

TEST(ValuesAlone, WarnWhereTheirColumnsAreSeparateSignals) {
  std::string components;
  std::string samples;
  for (int i = 0; i < 40; ++i) {
    components += fmt::format("{} {}\n", std::sin(0.4 * i), std::cos(0.3 * i));
    samples += fmt::format("{} {}\n", std::sin(0.4 * i), std::sin(0.4 * i + 0.2));
  }
  EXPECT_EQ(spaced(components).diagnostics.at(0).code, "record-columns");
  EXPECT_EQ(spaced(components, 0.25, "2").values[1], std::cos(0.3));
  EXPECT_TRUE(spaced(samples).diagnostics.empty());
  EXPECT_EQ(spaced("Two words\n" + samples).values.size(), 80);
}

TEST(CountAndStep, StandAboveValuesOrRows) {
  for (const char* text : {"title\n5 0.25\n2\n-1.5\n0.25\n-3\n1\n", "5, 0.25\n2 -1.5 0.25\n-3 1\n",
                           "5 0.25\n0.25 2\n0.5 -1.5\n0.75 0.25\n1 -3\n1.25 1\n"}) {
    const records::Record record = spaced(text, 0);
    EXPECT_EQ(record.values, five_values) << text;
    EXPECT_EQ(record.times[1] - record.times[0], 0.25);
  }
  EXPECT_TRUE(refuses([] { spaced("5 0.25\n2\n-1.5\n1\n", 0); }, {"line 1", "5 points", "has 3"}));
  EXPECT_EQ(spaced("2 0.5\n3 0.25\n4 1\n", 0).times, (std::vector<double>{2, 3, 4}));
}

TEST(UnknownFormat, PointsToPython) {
  EXPECT_TRUE(
      refuses([] { records::parse_record(std::string("\0\1", 2), "a.mseed"); }, {"Python"}));
  EXPECT_TRUE(refuses([] { records::parse_record("Only\nwords\n", "a.V1"); }, {"Python"}));
}

TEST(MatrixFile, IsASquareTableHoweverItIsSaved) {
  for (const char* text :
       {"-1,2\n2,5\n", "K in kN/m\r\n-1,0;2,0\r\n\r\n2;5\r\n", "-1.0\t2\n2 5.\n"})
    EXPECT_EQ(records::parse_matrix(text, "K").entries, (std::vector<double>{-1, 2, 2, 5})) << text;
  const std::vector<double> rounded = records::parse_matrix("4 1.000001\n1 9\n", "K").entries;
  EXPECT_EQ(rounded[1], rounded[2]);
  EXPECT_EQ(records::parse_matrix("4 1\n0 9\n", "K").entries[2], 0);
  EXPECT_TRUE(refuses([] { records::parse_matrix("1 2 3\n4 5 6\n", "K"); }, {"square"}));
}

}  // namespace
}  // namespace stiction::test
