#include "runtime/geometry/crossings.h"

#include <algorithm>

namespace pfl {

bool has_more_crossings(std::span<const Ring> rings, std::size_t most, double margin, const Budget& budget) {
  struct Edge {
    Vec2 left, right;
  };
  std::vector<Edge> edges;
  for (const Ring& ring : rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2& next = ring[(i + 1) % ring.size()];
      edges.push_back(ring[i].x < next.x ? Edge{ring[i], next} : Edge{next, ring[i]});
    }
  }
  std::ranges::sort(edges, {}, [](const Edge& edge) { return edge.left.x; });
  std::size_t crossings = 0;
  for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
    budget.poll();
    for (auto other = edge + 1; other != edges.end() && other->left.x < edge->right.x; ++other)
      if (segments_cross(edge->left, edge->right, other->left, other->right, margin) && ++crossings > most) return true;
  }
  return false;
}

}  // namespace pfl
