// A result from its JSON file, which may be damaged.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "host/result/result.hpp"

namespace stiction::result {

// Gives an empty entry of the command's type, or null if there is no such command.
using NewEntry = std::function<std::unique_ptr<Entry>(std::string_view command)>;

// `name` stands for the file. Throws InputError.
Result read_json(std::string_view text, const std::string& name, const NewEntry& new_entry);

}  // namespace stiction::result
