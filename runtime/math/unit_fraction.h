// From a hash to a number that a random draw can use. A change here changes every user's scenes.
#pragma once

#include <cstdint>

namespace pfl {

/// From 0 to just below 1.
constexpr double unit_of(std::uint64_t hash) { return static_cast<double>(hash >> 11U) * 0x1p-53; }

}  // namespace pfl
