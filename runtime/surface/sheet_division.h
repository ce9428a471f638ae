// Dividing a sheet finely enough to show where shelter begins.
#pragma once

#include <vector>

#include "runtime/surface/sheet.h"

namespace pfl {

/// Returns the openness of each point, old and new.
std::vector<double> divide_sheet(const Shelter& shelter, UpperSheet& sheet);

}  // namespace pfl
