// One panel as gnuplot's commands.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "host/plot/figure.hpp"
#include "host/plot/scale.hpp"

namespace stiction::plotting {

// A string of gnuplot's that holds exactly these bytes, whatever they are.
std::string literal(std::string_view bytes);

// The same for text that is shown: one line of valid UTF-8, of at most `limit` characters. The
// command that takes it must say "noenhanced".
std::string shown(std::string_view text, std::size_t limit = 60);

// Whether the names across are too long to stand side by side.
bool slants_categories(const Panel& panel);

// Sets the title and the axes, and plots. The caller places the panel and its labels, and gives in
// `legend` the place of each entry.
// The numbers are added to `data`, which must come before "set multiplot".
std::string panel_script(const Panel& panel, const Scales& scales,
                         std::span<const std::string> legend, std::string& data);

}  // namespace stiction::plotting
