// Records as people save them: the same numbers as a clean file, or the line and the cause.
#include "host/records/record.hpp"

#include <gtest/gtest.h>

#include <string>

#include "host/support/limits.hpp"
#include "stiction/error.hpp"
#include "support/samples.hpp"

namespace stiction::test {
namespace {

using Quantity = records::Record::Quantity;

Verdict reads(const std::string& text, const std::string& name = "a.csv",
              const std::string& column = "") {
  try {
    const records::Record record = records::parse_record(text, name, {column});
    if (record.times == Values{0, 0.5, 1} && record.values == Values{2, -1.5, 0.003} &&
        record.diagnostics.empty()) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "misread, or warned of: " << text;
  } catch (const InputError& error) {
    return ::testing::AssertionFailure() << error.what() << " In: " << text;
  }
}

Verdict refused(const std::string& text, Words words, const std::string& name = "a.csv",
                const std::string& column = "") {
  words.push_back(name + ": ");
  return refuses([&] { records::parse_record(text, name, {column}); }, words);
}

std::string peer(const std::string& sampling,
                 const std::string& values = " .2E+01 -.15E+01\n .3E-02\n") {
  return "PEER NGA STRONG MOTION DATABASE RECORD\nNowhere, 1/2/2003, Array 4, 90\n"
         "ACCELERATION TIME SERIES IN UNITS OF G\n" +
         sampling + "\n" + values;
}

TEST(RecordTable, ReadsEverySeparatorAndLineEnd) {
  for (const char* text : {
           "0,2\n0.5,-1.5\n1,0.003\n",
           "0, 2\r\n0.5, -1.5\r\n1, 0.003",
           "0 , 2\r0.5 , -1.5\r1 , 0.003\r",
           "0;2\r\r\n0.5;-1.5\r\r\n1;0.003\r\r\n\x1A",
           "0;2\n0,5;-1,5\n1;0,003\n",
           "0,0;2,0\n0,5;-1,5\n1,0;3,0E-3\n",
           "0\t2\n0.5\t-1.5\n1\t0.003\n",
           "0,0\t2,0\n0,5\t-1,5\n1,0\t0,003\n",
           "0,0 2,0\n0,5 -1,5\n1,0 0,003\n",
           "   0    2\n 0.5 -1.5\n   1 0.003  \n",
           "0\t2\n0.5  -1.5\n1\t0.003\n",
           "\"0\",\"2\"\n\"0,5\",\"-1,5\"\n\"1\",\"0,003\"\n",
           "0,2,\n0.5,-1.5,\n,,\n1,0.003,\n,,\n",
           "\uFEFF0,2\n0.5,\u22121.5\n1,0.003\n",
           "0.0D+00 +.2d1\n5.D-1 -0.15+001\n1.E0 0.3-002\n",
       }) {
    EXPECT_TRUE(reads(text));
  }
}

TEST(RecordTable, PassesOverTitlesUnitsAndComments) {
  for (const char* top :
       {"time,acc\n", "Test 3, 12 May 2020\n\ntime,acc\ns,g\n", "sep=,\nt,a\n", "# 1,2\n% 3,4\n",
        "Rate,200\nChannels,1\nt,a\n-,g\n", "time,090\n", "NPTS= 3, DT= 0.5\n",
        "Run 1 of 2\nRun 2 of 2\nRun 3 of 2\nRun 4 of 2\n"}) {
    EXPECT_TRUE(reads(top + std::string("0,2\n\n# halfway\n0.5,-1.5 # a note\n  \n1,0.003\n")));
  }
  EXPECT_TRUE(reads("El Centro 1940 NS 180\nTime (s) Acc (g)\n0 2\n0.5 -1.5\n1 0.003\n"));
}

TEST(RecordTable, FindsItsColumns) {
  EXPECT_TRUE(reads("acc,Time (s)\n2,0\n-1.5,0.5\n0.003,1\n"));
  EXPECT_TRUE(reads(",when,a\n0,0,2\n1,0.5,-1.5\n2,1,0.003\n"));
  EXPECT_TRUE(reads("t,a,note\n0,2,\"fine, 1\"\n0.5,-1.5\n1,0.003,step 2\n"));
  const std::string wide = "t,EW (g),NS (g)\n0,7,2\n0.5,,-1.5\n1,7,0.003\n";
  for (const char* column : {"3", "NS (g)", "ns"}) EXPECT_TRUE(reads(wide, "a.csv", column));
  EXPECT_TRUE(reads("# t ew ns\n0 7 2\n0.5 7 -1.5\n1 7 0.003\n", "a.txt", "ns"));
  EXPECT_TRUE(reads("t,a,t,b\n0,7,0,2\n3,7,0.5,-1.5\n4,7,1,0.003\n", "a.csv", "b"));
  EXPECT_TRUE(refused(wide, {"line 2", "ambiguous", "EW (g)", "`column`"}));
  EXPECT_TRUE(refused(wide, {"no column \"NZ (g)\"", "NS (g)"}, "a.csv", "NZ (g)"));
  EXPECT_TRUE(refused(wide, {"no column \"4\"", "1 to 3"}, "a.csv", "4"));
  EXPECT_TRUE(refused(wide, {"holds the times"}, "a.csv", "1"));
  EXPECT_TRUE(refused("t,a,a\n0,1,2\n1,1,2\n", {"both called"}, "a.csv", "a"));
}

TEST(RecordTable, RefusesABadCellInAnyRow) {
  for (const std::string bad :
       {"", "n/a", "NaN", "inf", "1e999", "#DIV/0!", "about 3", "3 g", "(3)", "3-", "1.2.3"}) {
    const std::string cause = bad.empty() ? "empty" : "not a number";
    EXPECT_TRUE(refused("t,a\n" + bad + ",1\n1,2\n2,3\n3,4\n", {"line 2", cause})) << bad;
    EXPECT_TRUE(refused("t,a\n0," + bad + "\n1,2\n2,3\n3,4\n", {"line 2", cause})) << bad;
    EXPECT_TRUE(refused("t;a\r\n0;1\r\n\r\n1;" + bad + "\r\n2;3\r\n", {"line 4", cause})) << bad;
    EXPECT_TRUE(refused("0\t1\n1\t2\n2\t3\n3\t" + bad, {"line 4", cause})) << bad;
  }
  EXPECT_TRUE(refused("0,\n1,\n2,3\n3,4\n", {"line 1", "empty"}));
  EXPECT_TRUE(refused("0,abc\n1,2\n2,3\n", {"line 1", "not a number"}));
  EXPECT_TRUE(refused("0\n1 2\n2 3\n", {"line 1", "missing"}));
}

TEST(RecordTable, RefusesWhatIsAmbiguousOrOutOfOrder) {
  EXPECT_TRUE(refused("0,1\n2,1\n1,1\n", {"line 3", "backwards", "2 to 1"}));
  EXPECT_TRUE(refused("0,1\n2,1\n2,1\n", {"line 3", "repeated"}));
  EXPECT_TRUE(refused("t,a\n0,0,1,5\n0,5,2,5\n1,0,3,5\n", {"line 1", "decimal commas"}));
  EXPECT_TRUE(refused("0,1\n1,2,5\n2,3\n", {"line 2", "decimal commas"}));
  EXPECT_TRUE(refused("0;1.250\n0,5;2\n", {"line 2", "decimal mark"}));
  EXPECT_TRUE(refused("0\t950\n1\t1,250\n", {"line 2", "thousands"}));
  EXPECT_TRUE(refused("acc\n0.1\n0.2\n", {"values alone", "`dt`"}));
  EXPECT_TRUE(refused("t,a\n0,1\n", {"fewer than two rows"}));
  EXPECT_TRUE(refused("", {"no row of numbers"}));
  EXPECT_TRUE(refused(std::string("\xFF\xFE"
                                  "0\0,\0",
                                  6),
                      {"UTF-16"}));
  std::string row;
  for (std::size_t i = 0; i <= limits::record_columns; ++i) row += "1,";
  EXPECT_TRUE(refused(row, {"limit of 1024 columns"}));
}

TEST(RecordTable, WarnsOfWhatItAssumes) {
  EXPECT_TRUE(
      mentions(records::parse_record("Kobe 1995\n0 1\n1 2\n", "a").diagnostics.at(0).message,
               {"line 1", "title"}));
  EXPECT_TRUE(mentions(records::parse_record("t [ms],a\n0,1\n1,2\n", "a").diagnostics.at(0).message,
                       {"in ms"}));
}

TEST(PeerRecord, ReadsEveryHeaderStyle) {
  for (const char* sampling :
       {"NPTS=  3, DT=   0.500 SEC", "NPTS=3, dt= .5", "NPTS= 3, DT= .5000 SEC, 0 POLE @ 40 HZ",
        "NPTS=3,DT=.5SEC", "   3    0.5000    NPTS, DT", "3, .5, NPTS, DT"}) {
    EXPECT_TRUE(reads(peer(sampling), "a.AT2"));
    EXPECT_TRUE(reads(peer(sampling, "2 -1.5 0.003\n"), "a.txt"));
  }
  EXPECT_TRUE(reads(
      peer("NPTS= 3, DT= .5", ".2000D+01-.1500D+01 .3000D-02\r\r\n*** End, 3 points\n"), "a.at2"));
}

TEST(PeerRecord, RefusesAWrongCountOrValue) {
  EXPECT_TRUE(refused(peer("NPTS= 5, DT= .5"), {"line 4", "5 points", "has 3", "line 6"}, "a.AT2"));
  EXPECT_TRUE(refused(peer("NPTS= 2, DT= .5"), {"2 points", "has 3"}, "a.AT2"));
  EXPECT_TRUE(
      refused(peer("NPTS= 3, DT= .5", "1\n***** 3\n"), {"line 6", "not a number"}, "a.AT2"));
  EXPECT_TRUE(refused(peer("NPTS= 3, DT= 0"), {"line 4", "positive DT"}, "a.AT2"));
  EXPECT_TRUE(refused(peer("NPTS= 1e12, DT= 1"), {"limit"}, "a.AT2"));
  EXPECT_TRUE(refused(peer(""), {"NPTS"}, "a.AT2"));
  EXPECT_TRUE(
      refused(peer("NPTS= 3, DT= .5") + peer("NPTS= 3, DT= .5"), {"second record"}, "a.AT2"));
}

TEST(PeerRecord, RefusesAStepThatIsNotInSeconds) {
  for (const char* sampling :
       {"NPTS= 3, DT= 5 MSEC", "NPTS= 3, DT= 5 (ms)", "3 5 NPTS, DT (msec)"}) {
    EXPECT_TRUE(refused(peer(sampling), {"line 4", "ms", "seconds"}, "a.AT2")) << sampling;
  }
  EXPECT_TRUE(reads(peer("NPTS= 3, DT= .5 SEC, MIN= -1.5"), "a.AT2"));
}

TEST(PeerRecord, TakesNoDamagedValueForClosingText) {
  for (const char* values : {"0 1.5 3 NaN 4 5\n", "0 1.5 3\nNaN\n4\n", "0 1.5 3\n***** 4 5\n"}) {
    EXPECT_TRUE(refused(peer("NPTS= 3, DT= .5", values), {"not a number", "3 points"}, "a.AT2"))
        << values;
  }
  EXPECT_TRUE(reads(peer("NPTS= 3, DT= .5", "2 -1.5 0.003 END\n"), "a.AT2"));
}

TEST(Record, KnowsItsQuantity) {
  const auto of = [](const std::string& text, const std::string& name) {
    return records::parse_record(text, name).quantity;
  };
  const std::string rest = "\nNPTS= 2, DT= 1\n1 2\n";
  EXPECT_EQ(of("VELOCITY TIME SERIES IN UNITS OF CM/S" + rest, "a.AT2"), Quantity::Velocity);
  EXPECT_EQ(of("ACCELERATION IN CM/S/S. FILTER POINTS: HP=0.1 Hz" + rest, "a.AT2"),
            Quantity::Acceleration);
  EXPECT_EQ(of("C" + rest, "a.DT2"), Quantity::Displacement);
  EXPECT_EQ(of("t,Velocity\n0,1\n1,2\n", "a.csv"), Quantity::Velocity);
  EXPECT_EQ(of("t,NS\ns,cm/s\n0,1\n1,2\n", "a.csv"), Quantity::Velocity);
  EXPECT_EQ(of("t,NS (m/s^2)\n0,1\n1,2\n", "a.csv"), Quantity::Unstated);
}

// Whatever is done to a file, it is refused or gives a record that keeps its promises.
TEST(Record, SurvivesRandomDamage) {
  const std::string alphabet = "0159.,;-+eD \t\r\n\"#(tn";
  Random random(11);
  const auto below = [&](std::size_t size) {
    return static_cast<std::size_t>(random.between(0, static_cast<double>(size)));
  };
  std::size_t accepted = 0;
  for (const std::string& sound :
       {peer("NPTS= 3, DT= .5"), std::string("t;a\n0;2\n0,5;-1,5\n1;3\n"),
        std::string("t (s) a\n0 2\n0.5 -1.5\n1 3\n"), std::string(",t,a\n0,0,2\n1,1,3\n")}) {
    for (int trial = 0; trial < 500; ++trial) {
      std::string text = sound;
      for (int change = 0; change <= trial % 6; ++change) {
        text[below(text.size())] = alphabet[below(alphabet.size())];
      }
      try {
        const records::Record record = records::parse_record(text, "a");
        ASSERT_GE(record.times.size(), 2U) << text;
        ASSERT_EQ(record.times.size(), record.values.size()) << text;
        ASSERT_LT(record.times[0], record.times[1]) << text;
        ++accepted;
      } catch (const InputError& error) {
        ASSERT_TRUE(mentions(error.what(), {"a: "}));
      }
    }
  }
  EXPECT_GT(accepted, 100U);
}

}  // namespace
}  // namespace stiction::test
