#include "host/plot/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/plot/gnuplot.hpp"
#include "host/plot/points.hpp"
#include "host/plot/report_tables.hpp"
#include "host/result/json_writer.hpp"
#include "host/support/text.hpp"

namespace stiction::plotting {
namespace {

using result::Json;

constexpr const char* head = R"html(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white; max-width: 1100px;
       margin: 2em auto; padding: 0 1em; overflow-wrap: break-word; }
h1 { font-size: 1.6em; margin-bottom: 0; }
h2 { font-size: 1.2em; margin-top: 1.8em; border-bottom: 1px solid #ccc; }
h3 { font-size: 1em; margin-bottom: 0.3em; }
h3::first-letter { text-transform: uppercase; }
figure { margin: 1.5em 0; break-inside: avoid; }
figcaption, .aside { color: #555; }
svg { max-width: 100%; height: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.15em 1.2em 0.15em 0; text-align: left; vertical-align: top; }
pre, .settings td { font: 13px/1.7 ui-monospace, monospace; white-space: pre-wrap; }
.numbers { overflow: auto; max-height: 32em; white-space: nowrap; font-size: 14px; }
.numbers th { position: sticky; top: 0; background: white; box-shadow: 0 1px #888; }
.numbers tr:nth-child(odd) { background: #f5f5f5; }
.warnings { background: #fff6e0; border-left: 4px solid #e69f00; padding: 0.6em 1em 0.6em 2em; }
@media print { .numbers { max-height: none; } }
</style>
)html";

// The one way in which text enters the page.
std::string element(std::string_view tag, std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    const bool is_markup = std::string_view("&<>\"'").find(byte) != std::string_view::npos;
    const bool is_control = static_cast<unsigned char>(byte) < 0x20U && byte != '\n';
    escaped +=
        is_markup ? fmt::format("&#{};", int{byte}) : std::string(1, is_control ? ' ' : byte);
  }
  return fmt::format("<{}>{}</{}>\n", tag, escaped, tag.substr(0, tag.find(' ')));
}

std::string aside(std::string_view text) { return element(R"(p class="aside")", text); }

// Equations, laws and definitions get a line each.
std::string lines_of(const Json& value) {
  const bool is_brief =
      std::all_of(value.begin(), value.end(), [](const Json& part) { return part.is_number(); });
  if (!value.is_structured() || is_brief) return printable(spelled_out(value), 4000);
  std::string lines;
  for (const auto& [key, part] : value.items()) {
    const std::string lead = !value.is_object() ? "" : key + (part.is_object() ? ": " : " = ");
    lines += (lines.empty() ? "" : "\n") + lead + printable(spelled_out(part), 4000);
  }
  return lines;
}

std::string settings(const std::string& title, const Json& object) {
  std::string rows;
  for (const auto& [key, value] : object.items()) {
    if (key != "model") {
      rows += "<tr>" + element("th", key) + element("td", lines_of(value)) + "</tr>";
    }
  }
  return element("h2", title) + R"(<table class="settings">)" + rows + "</table>\n";
}

std::string table_html(const ReportTable& table) {
  std::string html = element("h3", table.title) + R"(<div class="numbers"><table><tr>)";
  for (const std::string& heading : table.headings) html += element("th", heading);
  for (const result::Row& row : table.rows) {
    html += "</tr><tr>";
    for (const std::string& cell : row) html += element("td", cell);
  }
  return html + "</tr></table></div>\n" +
         (table.is_cut ? aside("This table is cut short. The result file has all of it.") : "");
}

std::string figure_html(const Figure& figure) {
  const std::string svg = draw(figure, Format::Svg);
  std::string caption = figure.caption + '.';
  for (const Omission& omission : figure.omissions) caption += " Note: " + omission.text;
  return "<figure>" + svg.substr(std::min(svg.find("<svg"), svg.size())) +
         element("figcaption", caption) + "</figure>\n";
}

// A swept parameter's own value was never used.
Json marked_if_swept(Json model, const result::Result& result) {
  if (!model.contains("parameters")) return model;
  Json& parameters = model["parameters"];
  for (const result::Coordinate& swept : result.coordinates) {
    if (parameters.contains(swept.key)) parameters[swept.key] = "(swept)";
  }
  return model;
}

// A part of the file that every command's result may have.
std::string provenance(const std::string& title, const result::Result& result, const char* key) {
  const Json outline = outline_json(result);
  return outline.contains(key) ? settings(title, outline[key]) : "";
}

std::string sources(const result::Result& result) {
  std::string html =
      provenance("Record", result, "record") + provenance("Input files", result, "input_files");
  const Json& study = result.study;
  if (study.is_null()) return html;
  if (study.contains("model")) html += settings("Model", marked_if_swept(study["model"], result));
  return html + settings("Study", study) + "<details>" +
         element("summary", "The study file, in full") + element("pre", result::to_text(study)) +
         "</details>\n";
}

}  // namespace

std::string report(const std::string& title, const result::Result* result, const Figures& figures,
                   std::string_view note, const std::vector<Diagnostic>& warnings) {
  std::string html = head + element("title", title) + element("h1", title);
  html += aside(result == nullptr ? "Paths saved by stiction"
                                  : fmt::format("The result of stiction {}, version {}",
                                                result->command, result->version));
  if (!warnings.empty()) {
    html += element("h2", "Warnings") + R"(<ul class="warnings">)";
    for (const Diagnostic& warning : warnings) html += element("li", warning.message);
    html += "</ul>\n";
  }
  html += element("h2", "Figures");
  for (const Figure& figure : figures) html += figure_html(figure);
  if (result != nullptr) {
    html += element("h2", "Tables") + aside("Each ± is one standard error.");
    if (!note.empty()) html += aside(note);
    for (const ReportTable& table : report_tables(*result)) html += table_html(table);
    html += sources(*result) + provenance("Execution", *result, "execution");
  }
  return html + "</html>\n";
}

}  // namespace stiction::plotting
