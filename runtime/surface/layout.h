// Decides what is baked and what is overlaid, how finely, and where in which atlas.
#pragma once

#include "runtime/surface/brush.h"
#include "runtime/surface/patch.h"

namespace pfl::baking {

struct Page {
  ImageSize size;
  /// In the order of their canvases. Either all are overlays or none.
  std::vector<Patch> patches;
};

/// Of the charts that have paint.
std::vector<Page> lay_out(std::span<const Canvas> canvases, const Brush& brush, const BakeOptions& asked,
                          Worker& worker);

}  // namespace pfl::baking
