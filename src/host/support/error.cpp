#include "stiction/error.hpp"

#include <utility>

#include "host/support/place.hpp"

namespace stiction {

InputError::InputError(Place place, std::string cause)
    : Error(located(place, cause)),
      parts_(std::make_shared<const Parts>(Parts{std::move(place), std::move(cause)})) {}

}  // namespace stiction
