// Checking a model's requirements on the host, before any path runs.
#pragma once

#include <set>

#include "host/model/study.hpp"

namespace stiction::model {

// Throws InputError for a broken requirement, and gives the messages of those that only warn.
// Each rule warns once in a study, which `warned` keeps track of.
//
// What depends on parameters alone is checked at every sweep point. What depends on time, chance or
// a function's argument is checked on a sample, and what depends on the state, at the start.
std::vector<std::string> check_requirements(const Study& study, const Variant& variant,
                                            bool warns_of_step, std::set<std::string>& warned);

// What a path draws from a named stream.
double draw_value(const Study& study, const std::string& stream, bool is_uniform, std::size_t point,
                  std::uint64_t path);

// Whether the kernel must check it too, because the host cannot see every case.
bool needs_guard(const Requirement& requirement);

}  // namespace stiction::model
