#include "runtime/geometry/inner_rectangle.h"

#include <algorithm>

#include "runtime/geometry/polyhedron_faces.h"

namespace pfl {
namespace {

constexpr int even_cuts = 128;

/// From left to right.
struct Edge {
  Vec2 from, to;

  double height_at(double x) const {
    return from.y + (to.y - from.y) * std::clamp((x - from.x) / (to.x - from.x), 0.0, 1.0);
  }
};

struct Span {
  double low, high;
};

/// Ascending, and apart.
using Spans = std::vector<Span>;

std::vector<Edge> edges_of(const Polyhedron& sheet, int along, int across) {
  std::vector<Edge> edges;
  for (const Face& face : sheet.faces) {
    for (const std::vector<Vec3>& ring : face.rings) {
      for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec3& next = ring[(i + 1) % ring.size()];
        const Vec2 a(ring[i][along], ring[i][across]);
        const Vec2 b(next[along], next[across]);
        edges.push_back(a.x < b.x ? Edge{a, b} : Edge{b, a});
      }
    }
  }
  return edges;
}

/// No corner lies between two of them.
std::vector<double> cuts_of(std::span<const Edge> edges, double length, double tolerance) {
  std::vector<double> cuts;
  for (int i = 0; i <= even_cuts; ++i) cuts.push_back(length * i / even_cuts);
  for (const Edge& edge : edges) cuts.insert(cuts.end(), {edge.from.x, edge.to.x});
  std::ranges::sort(cuts);
  cuts.erase(std::ranges::unique(cuts, [&](double a, double b) { return b - a < tolerance; }).begin(), cuts.end());
  return cuts;
}

/// The heights at which all from `left` to `right` is inside.
Spans spans_between(std::span<const Edge> edges, double left, double right) {
  const double middle = (left + right) / 2;
  Spans crossings;
  for (const Edge& edge : edges) {
    if (edge.from.x > middle || edge.to.x <= middle) continue;
    const double first = edge.height_at(left);
    const double last = edge.height_at(right);
    crossings.push_back({std::min(first, last), std::max(first, last)});
  }
  std::ranges::stable_sort(crossings, {}, [](const Span& span) { return span.low + span.high; });
  Spans spans;
  for (std::size_t i = 0; i + 1 < crossings.size(); i += 2)
    if (crossings[i].high < crossings[i + 1].low) spans.push_back({crossings[i].high, crossings[i + 1].low});
  return spans;
}

Spans common_spans(const Spans& a, const Spans& b, double least_height) {
  Spans common;
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size(); ++(a[i].high < b[j].high ? i : j)) {
    const Span both{std::max(a[i].low, b[j].low), std::min(a[i].high, b[j].high)};
    if (both.high - both.low > least_height) common.push_back(both);
  }
  return common;
}

}  // namespace

Bounds inner_rectangle(const Form& form, int flat_axis, const Budget& budget) {
  if (!form.faces) return {Vec3(0), form.size};
  const int along = flat_axis == 0 ? 1 : 0;
  const int across = flat_axis == 2 ? 1 : 2;
  const std::vector<Edge> edges = edges_of(*form.faces, along, across);
  const std::vector<double> cuts = cuts_of(edges, form.size[along], tolerance_for(form.size));
  std::vector<Spans> strips;
  for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
    budget.poll();
    strips.push_back(spans_between(edges, cuts[i], cuts[i + 1]));
  }

  Bounds best{Vec3(0), Vec3(0)};
  double best_area = 0;
  for (std::size_t first = 0; first < strips.size(); ++first) {
    budget.poll();
    Spans open = strips[first];
    for (std::size_t last = first; last < strips.size() && !open.empty(); ++last) {
      open = common_spans(open, strips[last], best_area / (cuts.back() - cuts[first]));
      for (const Span& span : open) {
        const double area = (span.high - span.low) * (cuts[last + 1] - cuts[first]);
        // With a margin, so that rounding does not choose between equals.
        if (area <= best_area * (1 + 1e-6)) continue;
        best_area = area;
        std::tie(best.min[along], best.max[along]) = std::pair(cuts[first], cuts[last + 1]);
        std::tie(best.min[across], best.max[across]) = std::pair(span.low, span.high);
      }
    }
  }
  return best;
}

}  // namespace pfl
