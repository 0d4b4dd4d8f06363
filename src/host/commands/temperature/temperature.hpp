// "temperature": whether a scheme holds a mechanical model at the temperature of its bath.
#pragma once

#include "host/commands/command.hpp"

namespace stiction::commands {

Definition define_temperature();

Views temperature_views();

}  // namespace stiction::commands
