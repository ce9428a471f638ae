// A figure's lines, cut wherever they meet.
#pragma once

#include "runtime/derive/figures/figure.h"
#include "runtime/geometry/linework.h"

namespace pfl::figures {

/// Edges that meet only at their ends, which then have the same bits. Labels are ignored, and no edge is there twice.
std::vector<Polyline> edges_of(const Figure& figure, const Budget& budget);

}  // namespace pfl::figures
