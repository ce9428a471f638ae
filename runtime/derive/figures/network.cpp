#include "runtime/derive/figures/network.h"

#include <map>

namespace pfl::figures {
namespace {

/// With what GEOS makes of it.
constexpr std::size_t bytes_per_stop = 1024;

/// Numbers points, giving those that are the same but for rounding one number.
class Junctions {
 public:
  explicit Junctions(const Grain& grain) : grain_(grain) {}

  std::size_t at(const Vec2& point) {
    const double reach = 2 * grain_.tolerance();
    const GridCell low = grain_.cell_of(point - reach);
    const GridCell high = grain_.cell_of(point + reach);
    for (std::int64_t x = low[0]; x <= high[0]; ++x)
      for (std::int64_t y = low[1]; y <= high[1]; ++y)
        for (auto [next, end] = by_cell_.equal_range({x, y}); next != end; ++next)
          if (glm::distance(points_[next->second], point) <= reach) return next->second;
    by_cell_.emplace(grain_.cell_of(point), points_.size());
    points_.push_back(point);
    return points_.size() - 1;
  }

  const Vec2& operator[](std::size_t number) const { return points_[number]; }

 private:
  Grain grain_;
  std::vector<Vec2> points_;
  std::multimap<GridCell, std::size_t> by_cell_;
};

/// Appends where `other` meets `line`. Both orders of a pair give the same crossing.
void append_meetings(const Element& line, const Element& other, double tolerance, std::vector<Vec2>& meetings) {
  const std::size_t before = meetings.size();
  for (const Vec2& end : {other.from, other.to})
    if (line.distance_to(end) <= tolerance) meetings.push_back(end);
  if (meetings.size() > before || std::min(other.distance_to(line.from), other.distance_to(line.to)) <= tolerance)
    return;
  if (!crosses(line, other)) return;
  const Element& first = *std::min(&line, &other);
  const Element& second = *std::max(&line, &other);
  const Vec2 along = first.to - first.from;
  const Vec2 across = second.to - second.from;
  meetings.push_back(first.from + along * (wedge(second.from - first.from, across) / wedge(along, across)));
}

}  // namespace

std::vector<Polyline> edges_of(const Figure& figure, const Budget& budget) {
  Junctions junctions(figure.grain());
  // Ends come first, so that a point that was written is preferred to one that is computed.
  for (const Element& line : figure.elements())
    if (!line.is_point)
      for (const Vec2& end : {line.from, line.to}) junctions.at(end);

  std::vector<std::pair<std::size_t, std::size_t>> links;
  for (const Element& line : figure.elements()) {
    if (line.is_point) continue;
    budget.poll();
    std::vector<Vec2> stops;
    for (const std::uint32_t index : figure.near(line.box(), figure.tolerance()))
      if (const Element& other = figure.elements()[index]; !other.is_point)
        append_meetings(line, other, figure.tolerance(), stops);
    budget.check_room(links.size() + stops.size(), bytes_per_stop, "the crossings of this figure");
    std::ranges::stable_sort(stops, {},
                             [&](const Vec2& stop) { return glm::dot(stop - line.from, line.to - line.from); });
    std::size_t previous = junctions.at(line.from);
    for (const Vec2& stop : stops) {
      const std::size_t next = junctions.at(stop);
      if (next != previous) links.emplace_back(std::min(previous, next), std::max(previous, next));
      previous = next;
    }
  }
  std::ranges::sort(links);
  links.erase(std::ranges::unique(links).begin(), links.end());
  std::vector<Polyline> edges;
  edges.reserve(links.size());
  for (const auto& [from, to] : links) edges.push_back({junctions[from], junctions[to]});
  return edges;
}

}  // namespace pfl::figures
