// Closes a roof from below, where its slopes do not end on the outline.
#pragma once

#include "runtime/geometry/roof/footing.h"

namespace pfl::roof {

/// `slopes` covers the footing, and may reach beyond it. It is lowered until it rests on the outline, and walls fill
/// the gaps. A `thickness` lifts the slopes by that much, above soffits and behind fascias; it is 0 only without
/// overhang. Upright facets of `slopes` are left out. Nothing if the slopes leave a part of the outline bare.
std::optional<Surface> with_underside(Surface slopes, const Footing& footing, double thickness, double tolerance,
                                      const Budget& budget);

}  // namespace pfl::roof
