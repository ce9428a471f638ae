#include "runtime/fracture/cutting.h"

#include <algorithm>

namespace pfl::fracture {
namespace {

/// A point on the outline of a cell's side, where the solid starts (1) or ends (-1), or which is a corner (0).
struct Station {
  /// The index of an edge, and the share of it.
  double place;
  int change;
  Vec3 point;
};

Station station_on(const LabelledPolygon& outline, const Vec3& point, int change) {
  Station best{0, change, point};
  double nearest = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec3 along = outline[(i + 1) % outline.size()].point - outline[i].point;
    const double share = std::clamp(glm::dot(point - outline[i].point, along) / glm::dot(along, along), 0.0, 1.0);
    if (const double distance = glm::distance(outline[i].point + along * share, point); distance < nearest) {
      nearest = distance;
      best.place = static_cast<double>(i) + share;
    }
  }
  return best;
}

/// Adds the stretches of the outline that are in the solid, once for each time that it overlaps itself there.
void add_outline(std::vector<Edge>& edges, const LabelledPolygon& outline, std::vector<Station> stations, int lowest) {
  for (std::size_t i = 0; i < outline.size(); ++i) stations.push_back({static_cast<double>(i), 0, outline[i].point});
  std::ranges::stable_sort(stations, {}, &Station::place);
  int depth = 0;
  int least = 0;
  for (const Station& station : stations) least = std::min(least, depth += station.change);
  depth = lowest - least;
  for (std::size_t i = 0; i < stations.size(); ++i) {
    depth += stations[i].change;
    for (int copy = 0; copy < depth; ++copy)
      edges.push_back({stations[i].point, stations[(i + 1) % stations.size()].point});
  }
}

bool crosses_plane(const Bounds& box, const Corners& face) {
  const Vec3 normal = area_normal(face);
  return std::abs(glm::dot(normal, box.center() - face[0])) <= glm::dot(glm::abs(normal), box.size()) / 2;
}

}  // namespace

Cut::Cut(const Solid& solid, Voronoi& voronoi, CellTest is_taken, const Bounds& within, const Budget& budget)
    : solid_(solid), voronoi_(voronoi), is_taken_(std::move(is_taken)), box_(bounds_of(solid.faces)) {
  find_fragments(within, budget);
  if (solid.is_closed) find_buried_cells(budget);
}

void Cut::find_fragments(const Bounds& within, const Budget& budget) {
  if (within.is_empty()) return;
  // The part of `within` that is nearest to the solid, which cells on its border may reach though it does not.
  std::vector<CellId> cells =
      voronoi_.cells_near({glm::clamp(box_.min, within.min, within.max), glm::clamp(box_.max, within.min, within.max)});
  std::erase_if(cells, [&](CellId cell) { return !touches(voronoi_.rough_box(cell), box_) || stays(cell); });
  if (cells.empty()) return;
  budget.check_room(cells.size(), 2048, "the pieces");
  std::vector<BoxIndex::Entry> entries(cells.size());
  for (std::uint32_t i = 0; i < cells.size(); ++i) entries[i] = {voronoi_.rough_box(cells[i]), i};
  const BoxIndex index(entries);
  for (std::uint32_t face = 0; face < solid_.faces.size(); ++face) {
    const Corners& corners = solid_.faces[face].corners;
    const Bounds box = corner_bounds(corners);
    for (const std::uint32_t near : index.touching(box)) {
      budget.poll();
      if (!crosses_plane(entries[near].box, corners)) continue;
      const VoronoiCell& cell = voronoi_.cell(cells[near]);
      if (!touches(cell.box, box)) continue;
      LabelledPolygon polygon{{corners[0], -1}, {corners[1], -2}, {corners[2], -3}};
      for (std::size_t side = 0; side < cell.sides.size() && !polygon.empty(); ++side)
        clip_polygon(polygon, cell.sides[side].space, static_cast<std::int32_t>(side));
      if (polygon.empty()) continue;
      contents_.try_emplace(cells[near], Content{{}, face})
          .first->second.fragments.push_back({face, std::move(polygon)});
    }
  }
}

void Cut::find_buried_cells(const Budget& budget) {
  for (std::vector<CellId> pending = cells(); !pending.empty();) {
    budget.poll();
    const CellId cell = pending.back();
    pending.pop_back();
    for (const VoronoiCell::Side& side : voronoi_.cell(cell).sides) {
      if (contents_.contains(side.neighbour) || stays(side.neighbour) || !is_inside(side.outline[0].point)) continue;
      contents_[side.neighbour].nearest_face = contents_[cell].nearest_face;
      pending.push_back(side.neighbour);
    }
  }
}

std::vector<CellId> Cut::cells() const {
  std::vector<CellId> ids;
  ids.reserve(contents_.size());
  for (const auto& entry : contents_) ids.push_back(entry.first);
  return ids;
}

bool Cut::is_inside(const Vec3& point) {
  if (!touches(box_, {point, point})) return false;
  if (!face_index_) {
    std::vector<BoxIndex::Entry> entries(solid_.faces.size());
    for (std::uint32_t i = 0; i < entries.size(); ++i) entries[i] = {corner_bounds(solid_.faces[i].corners), i};
    face_index_.emplace(std::move(entries));
  }
  const WatertightLine line(point, {0, 1, 0});
  int exits = 0;
  for (const std::uint32_t face : face_index_->touching({point, {point.x, box_.max.y, point.z}})) {
    const Corners& corners = solid_.faces[face].corners;
    if (const auto met = line.crossing(corners); met && met->distance > 0) exits += area_normal(corners).y > 0 ? 1 : -1;
  }
  return exits > 0;
}

std::vector<Corners> Cut::section(CellId cell, std::size_t side) {
  const auto& [neighbour, space, outline] = voronoi_.cell(cell).sides[side];
  std::vector<Edge> edges;
  std::vector<Station> stations;
  for (const auto& [face, polygon] : contents_[cell].fragments) {
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      if (polygon[i].label != static_cast<std::int32_t>(side)) continue;
      const LabelledCorner& next = polygon[(i + 1) % polygon.size()];
      edges.push_back({next.point, polygon[i].point});
      if (polygon[(i + polygon.size() - 1) % polygon.size()].label >= 0)
        stations.push_back(station_on(outline, polygon[i].point, 1));
      if (next.label >= 0) stations.push_back(station_on(outline, next.point, -1));
    }
  }
  const bool is_all_inside = stations.empty() && is_inside(outline[0].point);
  if (is_all_inside || !stations.empty()) add_outline(edges, outline, std::move(stations), is_all_inside ? 1 : 0);
  return fill_rings(std::move(edges), space.normal);
}

Faces Cut::piece(CellId cell) {
  Faces faces;
  const Content& content = contents_[cell];
  for (const auto& [index, polygon] : content.fragments) {
    const Face& face = solid_.faces[index];
    const FaceKind kind = face.is_skin() ? FaceKind::Trimmed : face.kind;
    for (std::size_t i = 2; i < polygon.size(); ++i)
      faces.push_back(face.with({polygon[0].point, polygon[i - 1].point, polygon[i].point}, kind));
  }
  for (std::size_t side = 0; solid_.is_closed && side < voronoi_.cell(cell).sides.size(); ++side)
    for (const Corners& corners : section(cell, side))
      faces.push_back(solid_.faces[content.nearest_face].with(corners, FaceKind::Inner));
  return faces;
}

std::vector<Corners> Cut::rest_of(const Face& face, std::span<const std::pair<CellId, const Fragment*>> taken) {
  std::vector<Edge> edges;
  std::array<std::vector<Edge>, 3> gone;
  for (const auto& [cell, fragment] : taken) {
    const LabelledPolygon& polygon = fragment->polygon;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const auto& [point, label] = polygon[i];
      const Vec3& next = polygon[(i + 1) % polygon.size()].point;
      if (label < 0) {
        gone[-label - 1].push_back({point, next});
      } else if (stays(voronoi_.cell(cell).sides[label].neighbour)) {
        edges.push_back({next, point});
      }
    }
  }
  for (std::size_t i = 0; i < 3; ++i) {
    Vec3 from = face.corners[i];
    std::ranges::stable_sort(gone[i], {},
                             [&](const Edge& edge) { return glm::distance(edge.from + edge.to, from * 2.0); });
    for (const Edge& edge : gone[i]) edges.push_back({std::exchange(from, edge.to), edge.from});
    edges.push_back({from, face.corners[(i + 1) % 3]});
  }
  return fill_rings(std::move(edges), glm::normalize(area_normal(face.corners)));
}

Faces Cut::remainder() {
  std::vector<std::vector<std::pair<CellId, const Fragment*>>> taken(solid_.faces.size());
  for (const auto& [cell, content] : contents_)
    for (const Fragment& fragment : content.fragments) taken[fragment.face].emplace_back(cell, &fragment);
  Faces faces;
  for (std::size_t i = 0; i < taken.size(); ++i) {
    const Face& face = solid_.faces[i];
    if (taken[i].empty()) {
      faces.push_back(face);
      continue;
    }
    for (const Corners& corners : rest_of(face, taken[i]))
      faces.push_back(face.with(corners, face.is_skin() ? FaceKind::Trimmed : face.kind));
  }
  for (const auto& [cell, content] : contents_) {
    const std::vector<VoronoiCell::Side>& sides = voronoi_.cell(cell).sides;
    for (std::size_t side = 0; solid_.is_closed && side < sides.size(); ++side) {
      if (!stays(sides[side].neighbour)) continue;
      for (const auto& [a, b, c] : section(cell, side))
        faces.push_back(solid_.faces[content.nearest_face].with({a, c, b}, FaceKind::Inner));
    }
  }
  return faces;
}

}  // namespace pfl::fracture
