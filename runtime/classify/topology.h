// How the triangles of one surface hang together, wherever it is placed.
#pragma once

#include <span>

#include "runtime/base/disjoint_sets.h"
#include "runtime/scene/looks.h"

namespace pfl::classify {

using Index = std::uint32_t;

/// Red, green and blue from 0 to 1, spaced about as the eye sees them.
using Tint = glm::vec3;

Tint tint_of(const Color& color);
inline bool look_alike(const Tint& a, const Tint& b) { return glm::distance(a, b) < 0.12F; }
inline float brightness(const Tint& tint) { return glm::dot(tint, Tint(0.3F, 0.55F, 0.15F)); }
inline float colorfulness(const Tint& t) { return std::max({t.r, t.g, t.b}) - std::min({t.r, t.g, t.b}); }
inline bool is_green(const Tint& tint) { return tint.g > tint.r + 0.02F && tint.g > tint.b + 0.05F; }

/// A region is a connected set of triangles with one plane and one look. Regions that share vertices form a piece.
struct Topology {
  struct Region {
    Indices triangles;
    /// The regions that share an edge with it.
    Indices neighbors;
    /// The edges around it and around its holes, as vertices of the mesh. Those at one point have one index.
    std::vector<std::pair<Index, Index>> border;
    Index piece = 0;
    Tint tint{1};
  };

  std::vector<Region> regions;
  /// By triangle.
  Indices region_of;
  Index piece_count = 0;
};

Topology find_topology(const Surface& surface, const ColorSampler& colors);

}  // namespace pfl::classify
