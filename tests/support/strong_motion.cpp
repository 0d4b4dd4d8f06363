#include "support/strong_motion.hpp"

#include <fmt/format.h>

namespace stiction::test {
namespace {

using Numbers = std::vector<double>;

std::string rows_of(const Numbers& values, std::size_t per_line, const char* format,
                    double sign = 1) {
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i) {
    text += fmt::format(fmt::runtime(format), sign * values[i]);
    if ((i + 1) % per_line == 0 || i + 1 == values.size()) text += '\n';
  }
  return text;
}

std::string text_lines(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format("Remark {} of 1989\n", i);
  return text;
}

std::string knet_text() {
  Numbers counts = motion_values();
  for (double& count : counts) count = 4 * count - 700;
  return "Origin Time       2001/02/03 04:05:06\n" + text_lines(9) +
         "Sampling Freq(Hz) 50Hz\nDuration Time(s)  0.24\nDir.              N-S\n"
         "Scale Factor      2000(gal)/8000\n" +
         text_lines(2) + "Memo.\n" + rows_of(counts, 8, "{:8.0f} ");
}

std::string esm_text() {
  return "EVENT_NAME: NOWHERE\nMAGNITUDE_W: \nSAMPLING_INTERVAL_S: 0.020000\nNDATA: 12\n"
         "UNITS: cm/s^2\nDATA_TYPE: ACCELERATION\nUSER5: \n" +
         rows_of(motion_values(), 1, "{:.6f}");
}

std::string smc_text() {
  Numbers integers(48, -32768);
  integers[15] = 2;
  integers[16] = 12;
  Numbers reals(50, 1.7e38);
  reals[1] = 50;
  return "2 CORRECTED ACCELEROGRAM\n" + text_lines(10) + rows_of(integers, 8, "{:10.0f}") +
         rows_of(reals, 5, "{:15.7E}") + "|\n| 1 2 3\n" + rows_of(motion_values(), 8, "{:10.3f}");
}

std::string csmip_text(int channel, double sign) {
  std::string text = fmt::format(
      "Corrected accelerogram   12345   Chan  {}:  {} Deg   from\nUncorrected accelerogram data\n",
      channel, 90 * channel);
  text += text_lines(43);
  for (const char* kind : {"accel", "veloc", "displ"}) {
    text += fmt::format("   12 points of {} data equally spaced at  .020 sec.\n", kind) +
            rows_of(motion_values(), 8, "{:10.3f}", kind[0] == 'a' ? sign : 0.5);
  }
  return text + "/&  ---  End of data  ---\n";
}

std::string cosmos_text(double sign) {
  Numbers integers(100, -999);
  integers[0] = 2;
  integers[1] = 1;
  Numbers reals(100, -999);
  reals[33] = 0.01;
  reals[61] = 20;
  return "Corrected acceleration    (Format v01.20 with 13 text lines)\n" + text_lines(12) +
         " 100 Integer-header values follow on  10 lines, Format= (10I8)\n" +
         rows_of(integers, 10, "{:8.0f}") +
         " 100 Real-header values follow on  20 lines, Format= (5F15.6)\n" +
         rows_of(reals, 5, "{:15.6f}") + "   1 Comment line(s) follow\n| 4 5\n" +
         "      12 acceleration pts, approx 1 secs, units=cm/sec2(04),Format=(5F8.1)\n" +
         rows_of(motion_values(), 5, "{:8.1f}", sign) + "End-of-data for Chan 1 acceleration\n";
}

std::string geonet_text(double sign) {
  Numbers integers(40);
  integers[33] = integers[34] = integers[35] = 12;
  Numbers reals(60);
  reals[25] = 0.02;
  return "Corrected accelerogram 20010203 GNS Science\n" + text_lines(11) + "Component N10E\n" +
         text_lines(3) + rows_of(integers, 10, "{:8.0f}") + rows_of(reals, 10, "{:8.4f}") +
         rows_of(motion_values(), 10, "{:8.1f}", sign) +
         rows_of(motion_values(), 10, "{:8.1f}", 0.1) +
         rows_of(motion_values(), 10, "{:8.1f}", 0.01);
}

}  // namespace

const std::vector<double>& motion_values() {
  static const Numbers values{0.5,     -2,   12345.5, -12345.5, -10565.5, 7,
                              10565.5, -3.5, 2,       -8,       6.5,      -2.5};
  return values;
}

std::vector<MotionFile> motion_files() {
  return {{"knet", knet_text(), "cm/s^2"},
          {"esm", esm_text(), "cm/s^2"},
          {"smc", smc_text(), "cm/s^2"},
          {"csmip", csmip_text(1, 1) + csmip_text(2, -1), "cm/s^2", 2},
          {"cosmos", cosmos_text(1) + cosmos_text(-1), "cm/s^2", 2},
          {"geonet", geonet_text(1) + geonet_text(-1), "mm/s^2", 2}};
}

}  // namespace stiction::test
