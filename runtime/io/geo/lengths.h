// Lengths as people type them into maps.
#pragma once

#include <optional>
#include <string_view>

namespace pfl {

/// In metres: `12.13 m`, `2,5`, `40'`, `5' 6"`, `30 ft`. Nothing if it is no length, or could be two.
std::optional<double> parse_length(std::string_view text);

}  // namespace pfl
