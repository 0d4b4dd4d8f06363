// What gnuplot draws and what the report holds, and what happens when things go wrong.
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>

#include "host/api/internals.hpp"
#include "host/plot/gnuplot.hpp"
#include "host/plot/script.hpp"
#include "host/support/text.hpp"
#include "plot/samples.hpp"
#include "stiction/stiction.hpp"
#include "support/checks.hpp"

namespace stiction::test {
namespace {

using namespace plotting;

const Words plotted_commands{"run", "temperature", "converge", "estimate", "spectrum", "identify"};

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

TEST(Plot, EveryCommandHasAFigureInEveryFormat) {
  for (const std::string& command : plotted_commands) {
    const result::Json result = sample_result(command);
    EXPECT_TRUE(mentions(plotted(result, "f.svg"), {"<svg", "<path", "</svg>"})) << command;
    EXPECT_TRUE(mentions(plotted(result, "f.html"), {"<svg", "<table", "dx = k*dW"})) << command;
  }
  EXPECT_TRUE(plotted(sample_sweep(6, 6), "f.PNG").starts_with("\x89PNG"));
  EXPECT_TRUE(plotted(sample_result("converge"), "f.pdf").starts_with("%PDF"));
}

TEST(Plot, DrawsWhatRealRunsWrite) {
  const Folder folder;
  folder.write("s.json", example("pendulum-bath"));
  ASSERT_EQ(run_cli(folder, {"temperature", "s.json", "--paths", "16", "--set", "scheme=euler",
                             "-o", "t.json"})
                .status,
            0);
  ASSERT_EQ(run_cli(folder, {"plot", "t.json", "-o", "t.html"}).status, 0);
  EXPECT_TRUE(mentions(folder.read("t.html"), {"kinetic temperature", "step = 0.05", "target",
                                               "1 - cos(angle)", "verdict", "slide"}));

  converge(Study::from_json(example("coulomb-oscillator")).set("paths", "256"))
      .save(folder / "c.json");
  ASSERT_EQ(run_cli(folder, {"plot", "c.json", "-o", "c.svg"}).status, 0);
  EXPECT_TRUE(mentions(folder.read("c.svg"), {"sup: order 0.4", "f(a) = a at"}));
}

TEST(Plot, TheReportIsWholeAndHoldsTheNumbers) {
  result::Json result = sample_result("run");
  result["warnings"].push_back("3 paths failed");
  const std::string html = plotted(result, "r.html");
  EXPECT_TRUE(mentions(html, {"<li>3 paths failed</li>", "<td>3.00 ± 0.25</td>", "<td>0.95</td>",
                              "<td>-2.00 ± 0.50</td>", "probability density"}));
  for (const char* outside : {"<script", "<link", " src=", "href=\"http", "url(http"}) {
    EXPECT_FALSE(has(html, outside)) << outside;
  }
  EXPECT_TRUE(mentions(plotted(sample_result("spectrum"), "r.html"), {"<td>8.00 ± 0.50</td>"}));
}

// The report without its figures and line breaks, and with "|" between the cells.
std::string tables_in(const result::Json& result) {
  std::string html = report_of("", &Internals::data(Result::from_json(result.dump())), {});
  std::erase(html, '\n');
  return replaced(replaced(html, "</th><th>", "|"), "</td><td>", "|");
}

TEST(Plot, TheReportHasEveryField) {
  EXPECT_TRUE(mentions(tables_in(sample_result("estimate")),
                       {">paths|failed|stopped|reached|work|plain_work|saving<",
                        ">steps|paths|failed|work<", ">8|x|-0.500 ± 0.050|0.25<"}));
  EXPECT_TRUE(
      mentions(tables_in(sample_result("converge")), {"|stopped<", ">weak x|", "p-th power"}));
  EXPECT_TRUE(
      mentions(tables_in(sample_result("spectrum")), {"|points|", ">period|displacement|"}));
  EXPECT_TRUE(mentions(tables_in(sample_result("identify")),
                       {"Identified model", ">prandtl|0|0<", ">3|2<", "|largest_slip<"}));

  result::Json result = sample_result("run");
  result::Json& entry = result["results"][0];
  entry["fallbacks"] = 17;
  entry["point"] = {{"mean", 99}};
  entry["observables"]["x"].update({{"bias", 0.5},
                                    {"bias_stderr", 0.1},
                                    {"verdict", "biased"},
                                    {"interval", {{"lower", 0.25}, {"upper", 0.75}}}});
  EXPECT_TRUE(
      mentions(tables_in(result),
               {">mean|observable|mean|bias|verdict|", ">99|x|3.00 ± 0.25|0.50 ± 0.10|biased|",
                "|95% Wilson interval|", "|0.25 to 0.75|", "|fallbacks<", "|17<"}));
}

TEST(Plot, TheReportGivesATemperatureOneRow) {
  result::Json result = sample_result("temperature");
  result::Json entry = result["results"][0];
  for (std::size_t i = 0; i < 200; ++i) {
    entry["point"] = {{"k", i}};
    result["results"][i] = entry;
  }
  const std::string tables = tables_in(result);
  EXPECT_TRUE(
      mentions(tables, {">k|target|kinetic|drift|verdict<",
                        ">199|0.5|0.700 ± 0.010|0.010 ± 0.020|hot<", ">199|q|0.80 ± 0.10<"}));
  EXPECT_FALSE(has(tables, "cut short"));
  EXPECT_TRUE(has(tables_in(sample_sweep(1, 2001)), "cut short"));
}

TEST(Plot, NamesStayTextInEveryPlace) {
  const Folder folder;
  const std::string mark = folder / "ran";
  for (const std::string& name :
       Words{"a_b^2{x}@c~%s%n\\n", "`echo hi`", "\";print 1/0;#'", "x\\"}) {
    const Trace trace{name, 0, Style::Marks, {{0, 1}}};
    const Figure figure{"", name, {{name, {name, false, {name}}, {name}, {trace}}}};
    const std::string svg = draw(figure, Format::Svg);
    std::size_t count = 0;
    for (std::size_t at = 0; (at = svg.find(">" + name + "</text>", at)) != std::string::npos;
         ++at) {
      ++count;
    }
    EXPECT_EQ(count, 6U) << name;  // note, title, two axes, tick and legend
  }
  for (const std::string& name :
       {"`>" + mark + "`", "\"\n!>" + mark + "\n", "'\n!>" + mark + "\n"}) {
    draw({"", name, {{"", {"", false, {name}}, {}, {{name}}}}}, Format::Svg);
    EXPECT_FALSE(std::filesystem::exists(mark)) << name;
  }
  EXPECT_EQ(shown("a\xFF\n"), literal("a\uFFFD "));
}

TEST(Plot, MarkupInNamesStaysText) {
  const std::string name = "</title><script>&#x<b>";
  result::Json result = sample_result("run");
  result::Json& entry = result["results"][0];
  entry["observables"] = {{name, entry["observables"]["x"]}};
  entry["point"][name] = name;
  result["warnings"].push_back(name);
  result["study"]["model"][name] = result["version"] = name;
  for (const char* figure : {"f.svg", "f.html"}) {
    const std::string text = plotted(result, figure);
    EXPECT_TRUE(has(text, "&lt;script"));
    EXPECT_FALSE(has(text, "<script") || has(text, "<b>") || has(text, "&#x")) << figure;
  }
}

TEST(Plot, AnyNumbersCanBeDrawn) {
  Figure figure;
  for (const auto& [low, high] : std::vector<std::pair<double, double>>{{0, 0},
                                                                        {-3, -3},
                                                                        {1, 1 + 1e-9},
                                                                        {1e-320, 2e-320},
                                                                        {-1e308, 1e308},
                                                                        {1e-250, 1e250},
                                                                        {3e9, 4e9},
                                                                        {missing, missing}}) {
    for (const bool is_log : {false, true}) {
      Panel panel{"", {"x", is_log}, {"y", is_log}};
      for (const Style style : {Style::Band, Style::MarkedLine}) {
        panel.traces.push_back({"a", 0, style, {{low, low, high}, {missing, 1}, {high, high, 0}}});
      }
      figure.panels.push_back(panel);
      figure.panels.push_back({"", {"x"}, {"y"}, {}, HeatMap{"z", {low}, {1, 2}, {low, high}}});
    }
  }
  EXPECT_TRUE(mentions(draw(figure, Format::Svg), {"</svg>"}));
}

// Whether it is read. Any view may then refuse it, but none may fail otherwise.
bool survives_every_view(const result::Json& file) {
  const auto unless_refused = [](const std::function<void()>& action) {
    try {
      action();
      return true;
    } catch (const InputError&) {
      return false;
    }
  };
  return unless_refused([&] {
    const Result read = Result::from_json(file.dump());
    EXPECT_NE(read.text(), "");
    for (const Table table : {Table::Summary, Table::Series, Table::Levels, Table::Histogram}) {
      unless_refused([&] { EXPECT_NE(read.csv(table), ""); });
    }
    for (const std::string& name : read.array_names())
      EXPECT_NO_THROW((void)read.array(name)) << name;
    report_of("", &Internals::data(read), {});
    unless_refused([&] {
      std::string data;
      for (const Figure& figure : figures_of(Internals::data(read), {})) {
        for (const Panel& panel : figure.panels) panel_script(panel, scales_of(panel), {}, data);
      }
    });
  });
}

// Each value in turn is removed, or replaced by one of another type.
TEST(Plot, ADamagedResultIsRefusedOrShown) {
  using result::Json;
  int refusals = 0;
  const auto attempt = [&](const Json& file) {
    EXPECT_NO_THROW(refusals += survives_every_view(file) ? 0 : 1) << file;
  };
  for (const std::string& command : plotted_commands) {
    const Json sound = sample_result(command);
    ASSERT_TRUE(survives_every_view(sound)) << command;
    const std::function<void(const Json::json_pointer&)> damage = [&](const auto& parent) {
      for (const auto& item : sound.at(parent).items()) {
        const Json::json_pointer place = parent / item.key();
        Json changed = sound.patch({{{"op", "remove"}, {"path", place.to_string()}}});
        attempt(changed);
        // A later point may lack what the first has.
        changed["results"].push_back(sound["results"][0]);
        std::swap(changed["results"].front(), changed["results"].back());
        attempt(changed);
        for (const Json& other : {Json("text"), Json(-1), Json(), Json::array()}) {
          changed = sound;
          changed[place] = other;
          attempt(changed);
        }
        if (item.value().is_structured()) damage(place);
      }
    };
    damage(Json::json_pointer());
    attempt(sound.patch({{{"op", "move"}, {"from", "/study"}, {"path", "/record"}}}));
  }
  EXPECT_GT(refusals, 1000);
}

TEST(Plot, RefusesForeignFilesAndLeavesTheOldFigure) {
  const Folder folder;
  folder.write("f.svg", "old");
  const auto refused = [&](const std::string& text, const Words& words) {
    folder.write("r.json", text);
    return refuses([&] { plot(folder / "r.json", folder / "f.svg"); }, words);
  };
  result::Json result = sample_result("run");
  EXPECT_TRUE(refused(example("coulomb-oscillator"), {"r.json", "must be run first"}));
  EXPECT_TRUE(refused(result.dump().substr(0, 200), {"not a whole result"}));
  EXPECT_TRUE(
      refused(std::string(100'000, '[') + std::string(100'000, ']'), {"not a whole result"}));
  result["results"][0]["observables"]["x"]["series"]["t"].push_back(3);
  EXPECT_TRUE(refused(result.dump(), {"r.json", "damaged"}));
  result["results"][0].erase("observables");
  EXPECT_TRUE(refused(result.dump(), {"r.json", "damaged", "observables"}));
  result["format"] = 2;
  EXPECT_TRUE(refused(result.dump(), {"format 2"}));
  EXPECT_EQ(folder.read("f.svg"), "old");
  EXPECT_EQ(folder.names(), (Words{"f.svg", "r.json"}));
}

TEST(Plot, NeverWritesOverItsInput) {
  const Folder folder;
  folder.write("r.json", sample_result("run").dump());
  std::filesystem::create_symlink("r.json", folder / "f.svg");
  EXPECT_TRUE(refuses([&] { plot(folder / "r.json", folder / "f.svg"); }, {"would be lost"}));
  EXPECT_TRUE(refuses([&] { plot(folder / "r.json", folder / "r.json"); }, {".svg", ".html"}));
  EXPECT_EQ(folder.read("r.json"), sample_result("run").dump());
}

TEST(Plot, SaysWhenGnuplotIsMissing) {
  const Folder folder;
  folder.write("r.json", sample_result("run").dump());
  const Outcome outcome =
      run_cli(folder, {"plot", "r.json", "-o", "f.svg"}, {"PATH=" + folder / "none"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.err, {"gnuplot", "Install"}));
  EXPECT_EQ(folder.names(), Words{"r.json"});
}

TEST(Plot, WarningsKeepTheirCodesAndAReportNamesNoOption) {
  const Folder folder;
  result::Json result = sample_result("run");
  result["diagnostics"].push_back({{"code", "failed-paths"}, {"message", "3 paths failed"}});
  result::Json& observables = result["results"][0]["observables"];
  for (std::size_t i = 0; i < most_panels; ++i) {
    observables["x" + std::to_string(i)] = result::Json(observables["x"]);
  }
  folder.write("r.json", result.dump());
  std::vector<Diagnostic> heard;
  plot(folder / "r.json", folder / "f.svg", {},
       {.on_diagnostic = [&](const Diagnostic& diagnostic) { heard.push_back(diagnostic); }});
  ASSERT_EQ(heard.size(), 2U);
  EXPECT_EQ(heard[0].code, "failed-paths");
  EXPECT_TRUE(mentions(heard[1].message, {"9 of 10 panels", "`y="}));
  const std::string html = plotted(result, "r.html");
  EXPECT_TRUE(has(html, "9 of 10 panels are drawn.</figcaption>"));
}

TEST(Plot, PassesOnTheResultsWarningsAndIgnoresPersonalSettings) {
  const Folder folder;
  result::Json result = sample_result("run");
  result["warnings"].push_back("3 paths failed");
  result["shard"] = {{"index", 0}, {"count", 2}, {"state", "00"}};
  folder.write("r.json", result.dump());
  folder.write(".gnuplot", "exit error 'read'\n");
  const Outcome outcome =
      run_cli(folder, {"plot", "r.json", "-o", "f.svg"}, {"HOME=" + folder.path().string()});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.err, {"warning", "3 paths failed", "stiction merge"}));
}

}  // namespace
}  // namespace stiction::test
