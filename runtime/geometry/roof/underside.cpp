#include "runtime/geometry/roof/underside.h"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/geometry/crossings.h"

namespace pfl::roof {
namespace {

/// Lays the outline over the slopes' plan, and cuts each at the other.
class Underside {
 public:
  Underside(Surface slopes, double tolerance, const Budget& budget)
      : slopes_(std::move(slopes)), tolerance_(tolerance), budget_(budget) {
    std::erase_if(slopes_.facets, [](const Facet& facet) { return facet.normal.z == 0; });
    for (Facet& facet : slopes_.facets) {
      facet.arcs = net_arcs(std::move(facet.arcs));
      arcs_.insert(arcs_.end(), facet.arcs.begin(), facet.arcs.end());
    }
    rim_ = net_arcs(arcs_);
    for (Arc& arc : arcs_) arc = std::min(arc, arc.reversed());
    std::ranges::sort(arcs_);
    arcs_.erase(std::ranges::unique(arcs_).begin(), arcs_.end());
  }

  std::optional<Surface> build(const Footing& footing, double thickness) {
    if (!add_outline(footing)) return std::nullopt;
    add_crossings();
    cut_slopes();
    rest_on_outline();
    result_.nodes = slopes_.nodes;
    add_top(thickness);
    add_soffits(add_walls(footing));
    return std::move(result_);
  }

 private:
  bool encloses(const std::vector<Arc>& arcs, const Vec2& point) const {
    const auto meets = [&](const Arc& arc) { return ray_meets(point, slopes_.plan(arc.from), slopes_.plan(arc.to)); };
    return std::ranges::count_if(arcs, meets) % 2 == 1;
  }

  const Facet* slope_over(const Vec2& point) const {
    const auto found =
        std::ranges::find_if(slopes_.facets, [&](const Facet& facet) { return encloses(facet.arcs, point); });
    return found == slopes_.facets.end() ? nullptr : &*found;
  }

  Vec2 middle(const Arc& arc) const { return (slopes_.plan(arc.from) + slopes_.plan(arc.to)) / 2.0; }

  bool touches(const Vec2& point, const Arc& arc) const {
    const Vec2 from = slopes_.plan(arc.from);
    const Vec2 to = slopes_.plan(arc.to);
    const Vec2 outside = glm::max(glm::min(from, to) - point, point - glm::max(from, to));
    return std::max(outside.x, outside.y) <= tolerance_ && distance_to_segment(point, from, to) <= tolerance_;
  }

  /// The node of the slopes above a point, which is added if there is none.
  std::optional<NodeId> node_over(const Vec2& point) {
    const Arc* touched = nullptr;
    std::optional<NodeId> nearest;
    double least = tolerance_;
    for (const Arc& arc : arcs_) {
      if (!touches(point, arc)) continue;
      touched = &arc;
      for (const NodeId end : {arc.from, arc.to})
        if (const double distance = glm::distance(point, slopes_.plan(end)); distance <= least) {
          least = distance;
          nearest = end;
        }
    }
    if (nearest) return nearest;
    if (touched) {
      const Vec3 from = slopes_.nodes[touched->from];
      const Vec3 along = slopes_.nodes[touched->to] - from;
      const double share = glm::dot(point - Vec2(from), Vec2(along)) / glm::dot(Vec2(along), Vec2(along));
      return slopes_.add_node(Vec3(point, from.z + along.z * share));
    }
    const Facet* slope = slope_over(point);
    if (!slope) return std::nullopt;
    const Vec3 known = slopes_.nodes[slope->arcs[0].from];
    return slopes_.add_node(
        Vec3(point, known.z - glm::dot(point - Vec2(known), Vec2(slope->normal)) / slope->normal.z));
  }

  bool add_outline(const Footing& footing) {
    std::map<NodeId, NodeId> above;
    const std::vector<Arc> edges = arcs_of(footing.front);
    for (const Arc& edge : edges) {
      budget_.poll();
      if (above.contains(edge.from)) continue;
      const std::optional<NodeId> node = node_over(footing.surface.plan(edge.from));
      if (!node) return false;
      above[edge.from] = *node;
      on_outline_.insert(*node);
    }
    for (const Arc& edge : edges) outline_.push_back({above.at(edge.from), above.at(edge.to)});
    return true;
  }

  void add_crossings() {
    for (const Arc& edge : outline_) {
      budget_.poll();
      const Vec2 start = slopes_.plan(edge.from);
      const Vec2 end = slopes_.plan(edge.to);
      for (const Arc& arc : arcs_) {
        const Vec3 from = slopes_.nodes[arc.from];
        const Vec3 to = slopes_.nodes[arc.to];
        const bool from_touches = touches(from, edge);
        const bool to_touches = touches(to, edge);
        if (from_touches) on_outline_.insert(arc.from);
        if (to_touches) on_outline_.insert(arc.to);
        if (from_touches || to_touches || !segments_cross(from, to, start, end, 0)) continue;
        if (touches(start, arc) || touches(end, arc)) continue;
        const double share = wedge(end - start, start - Vec2(from)) / wedge(end - start, Vec2(to - from));
        on_outline_.insert(slopes_.add_node(from + (to - from) * share));
      }
    }
  }

  /// The arc, cut at the nodes of the outline that lie along it. Its reverse is cut at the same.
  std::vector<Arc> pieces_of(const Arc& arc) const {
    budget_.poll();
    const Arc forwards = std::min(arc, arc.reversed());
    const Vec2 from = slopes_.plan(forwards.from);
    const Vec2 along = slopes_.plan(forwards.to) - from;
    std::set<std::pair<double, NodeId>> cuts;
    for (const NodeId node : on_outline_) {
      const double place = glm::dot(slopes_.plan(node) - from, along);
      if (place > 0 && place < glm::dot(along, along) && touches(slopes_.plan(node), forwards))
        cuts.emplace(place, node);
    }
    std::vector<Arc> pieces{forwards};
    for (const auto& [place, node] : cuts) {
      pieces.back().to = node;
      pieces.push_back({node, forwards.to});
    }
    if (arc != forwards) std::ranges::transform(pieces, pieces.begin(), &Arc::reversed);
    return pieces;
  }

  void cut_slopes() {
    for (Facet& facet : slopes_.facets) {
      std::vector<Arc> cut;
      for (const Arc& arc : facet.arcs) std::ranges::copy(pieces_of(arc), std::back_inserter(cut));
      facet.arcs = net_arcs(std::move(cut));
    }
  }

  void rest_on_outline() {
    double lowest = std::numeric_limits<double>::infinity();
    for (const NodeId node : on_outline_) lowest = std::min(lowest, slopes_.nodes[node].z);
    for (Vec3& node : slopes_.nodes) node.z -= lowest;
    double gap = tolerance_;
    for (const Facet& facet : slopes_.facets) gap = std::max(gap, tolerance_ / facet.normal.z);
    for (const NodeId node : on_outline_)
      if (slopes_.nodes[node].z <= gap) slopes_.nodes[node].z = 0;
  }

  void add_top(double thickness) {
    const std::size_t shift = thickness > 0 ? slopes_.nodes.size() : 0;
    for (NodeId node = 0; node < shift; ++node) result_.add_node(slopes_.nodes[node] + Vec3(0, 0, thickness));
    for (Facet facet : slopes_.facets) {
      for (Arc& arc : facet.arcs) arc = {arc.from + shift, arc.to + shift};
      result_.facets.push_back(std::move(facet));
    }
    if (shift == 0) return;
    for (const Arc& arc : rim_) {
      const Vec2 along = glm::normalize(slopes_.plan(arc.to) - slopes_.plan(arc.from));
      Facet fascia{Vec3(-left_of(along), 0), Trim::Fascia, {{arc.to, arc.to + shift}, {arc.from + shift, arc.from}}};
      for (const Arc& piece : pieces_of(arc))
        fascia.arcs.insert(fascia.arcs.end(), {piece, {piece.to + shift, piece.from + shift}});
      result_.facets.push_back(std::move(fascia));
    }
  }

  /// Adds the floor too. Returns the pieces of the outline, as they lie on the slopes.
  std::set<Arc> add_walls(const Footing& footing) {
    std::map<NodeId, NodeId> feet;
    for (const NodeId node : on_outline_)
      feet[node] = slopes_.nodes[node].z == 0 ? node : result_.add_node(Vec3(slopes_.plan(node), 0));
    std::set<Arc> tops;
    Facet floor{Vec3(0, 0, -1)};
    auto edge = outline_.begin();
    for (const std::vector<FrontEdge>& ring : footing.front)
      for (const FrontEdge& side : ring) {
        Facet wall{Vec3(-left_of(side.direction), 0)};
        for (const Arc& top : pieces_of(*edge++)) {
          const Arc foot{feet.at(top.from), feet.at(top.to)};
          wall.arcs.insert(wall.arcs.end(), {foot, {foot.to, top.to}, top.reversed(), {top.from, foot.from}});
          floor.arcs.push_back(foot.reversed());
          tops.insert(top);
        }
        result_.facets.push_back(std::move(wall));
      }
    result_.facets.push_back(std::move(floor));
    return tops;
  }

  void add_soffits(const std::set<Arc>& wall_tops) {
    std::set<Arc> within_slopes = wall_tops;
    std::map<const Facet*, std::vector<Arc>> soffits;
    for (const Facet& slope : slopes_.facets) {
      budget_.poll();
      for (const Arc& arc : slope.arcs) {
        within_slopes.erase(arc);
        within_slopes.erase(arc.reversed());
        if (wall_tops.contains(arc.reversed()) || (!wall_tops.contains(arc) && !encloses(outline_, middle(arc))))
          soffits[&slope].push_back(arc.reversed());
      }
    }
    for (const Arc& top : within_slopes) soffits[slope_over(middle(top))].push_back(top);
    for (const Facet& slope : slopes_.facets) result_.facets.push_back({-slope.normal, Trim::Soffit, soffits[&slope]});
  }

  Surface slopes_, result_;
  double tolerance_;
  const Budget& budget_;
  /// Of the slopes before they are cut: each edge once, and those of the eaves and verges.
  std::vector<Arc> arcs_, rim_;
  /// The edges of the footing, in its order, between nodes on the slopes.
  std::vector<Arc> outline_;
  std::set<NodeId> on_outline_;
};

}  // namespace

std::optional<Surface> with_underside(Surface slopes, const Footing& footing, double thickness, double tolerance,
                                      const Budget& budget) {
  return Underside(std::move(slopes), tolerance, budget).build(footing, thickness);
}

}  // namespace pfl::roof
