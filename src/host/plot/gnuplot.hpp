// Laying out a figure's panels, and having gnuplot draw them.
#pragma once

#include <string>

#include "host/plot/figure.hpp"

namespace stiction::plotting {

enum class Format { Svg, Png, Pdf };

// The bytes of the image. Throws MachineError.
std::string draw(const Figure& figure, Format format);

}  // namespace stiction::plotting
