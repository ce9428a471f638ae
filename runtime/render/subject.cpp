#include "runtime/render/subject.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/geometry/hull.h"
#include "runtime/math/transform.h"

namespace pfl::rendering {
namespace {

/// An object is a stray if it is this many times as far from the middle as all nearer ones reach.
constexpr double stray_gap = 4;
/// A mesh is a backdrop if it reaches this many times as far as all smaller ones.
constexpr double backdrop_gap = 25;
/// Ground is cropped if it is this many times as wide as what stands on it.
constexpr double wide_ground = 3;
/// With more vertices than this, the boxes of meshes stand for them.
constexpr std::size_t most_points = 400'000;

struct Item {
  std::size_t index = 0;
  Bounds local, bounds;
  double weight = 0;
  /// From the middle of the scene.
  double nearest = 0, reach = 0;
};

Vec3 corner_of(const Bounds& box, unsigned corner) {
  return {corner & 1U ? box.max.x : box.min.x, corner & 2U ? box.max.y : box.min.y,
          corner & 4U ? box.max.z : box.min.z};
}

double width_of(const Bounds& box) { return std::max(box.size().x, box.size().z); }

std::vector<Item> measure(std::span<const PlacedMesh> meshes) {
  std::map<const Mesh*, Bounds> locals;
  std::vector<Item> items;
  items.reserve(meshes.size());
  for (const auto& [mesh, transform] : meshes) {
    const auto [local, is_new] = locals.try_emplace(mesh);
    if (is_new) local->second = mesh_bounds(*mesh);
    Item item{items.size(), local->second, {}, std::sqrt(static_cast<double>(mesh->triangles.size()))};
    for (unsigned corner = 0; corner < 8; ++corner)
      item.bounds.include(transform_point(transform, corner_of(item.local, corner)));
    items.push_back(item);
  }
  return items;
}

double total_weight(std::span<const Item> items) {
  double total = 0;
  for (const Item& item : items) total += item.weight;
  return total;
}

/// Measures from the item that lies nearest to the weighted median.
void measure_from_middle(std::vector<Item>& items) {
  const double half = total_weight(items) / 2;
  Vec3 median;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<std::pair<double, double>> places;
    places.reserve(items.size());
    for (const Item& item : items) places.emplace_back(item.bounds.center()[axis], item.weight);
    std::ranges::sort(places);
    double passed = 0;
    median[axis] =
        std::ranges::find_if(places, [&](const auto& place) { return (passed += place.second) >= half; })->first;
  }
  const Vec3 middle = std::ranges::min(items, {}, [&](const Item& item) {
                        return glm::distance(item.bounds.center(), median);
                      }).bounds.center();
  for (Item& item : items) {
    item.nearest = glm::distance(middle, glm::clamp(middle, item.bounds.min, item.bounds.max));
    item.reach = glm::length(glm::max(item.bounds.max - middle, middle - item.bounds.min));
  }
}

/// Sorts the items by `distance`, and returns how many come before a gap that has the bulk of the scene on its near
/// side.
std::size_t count_before_gap(std::vector<Item>& items, double Item::* distance, double gap) {
  std::ranges::stable_sort(items, {}, distance);
  const double bulk = 0.6 * total_weight(items);
  double weight = 0;
  double reach = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (weight > bulk && items[i].*distance > gap * reach) return i;
    weight += items[i].weight;
    reach = std::max(reach, items[i].reach);
  }
  return items.size();
}

std::vector<std::size_t> take_backdrops(std::vector<Item>& items) {
  const std::size_t count = count_before_gap(items, &Item::reach, backdrop_gap);
  const double reach = items[count - 1].reach;
  std::vector<std::size_t> backdrops;
  std::erase_if(items, [&](const Item& item) {
    const Vec3 size = item.bounds.size();
    const bool is_backdrop =
        item.reach > reach && item.nearest <= reach && std::min({size.x, size.y, size.z}) > 0.3 * item.reach;
    if (is_backdrop) backdrops.push_back(item.index);
    return is_backdrop;
  });
  return backdrops;
}

void drop_strays(std::vector<Item>& items) {
  const std::size_t count = count_before_gap(items, &Item::nearest, stray_gap);
  const double reach = std::ranges::max(std::span(items).first(count), {}, &Item::reach).reach;
  const auto is_small = [&](const Item& item) { return glm::length(item.bounds.size()) < stray_gap * reach; };
  if (std::ranges::all_of(std::span(items).subspan(count), is_small)) items.resize(count);
}

/// The height of the largest level triangle, and of the highest among equals.
double ground_level(std::span<const PlacedMesh> meshes, std::span<const Item> items, double width) {
  std::pair largest(0.0, -std::numeric_limits<double>::infinity());
  for (const Item& item : items) {
    if (width_of(item.bounds) < width / 2) continue;
    const auto& [mesh, transform] = meshes[item.index];
    for (const Triangle& triangle : mesh->triangles) {
      const auto corner = [&](int i) { return transform_point(transform, mesh->positions[triangle[i]]); };
      const Vec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
      const double area = static_cast<float>(std::abs(normal.y));
      if (area > 0.99 * glm::length(normal)) largest = std::max(largest, {area, corner(0).y});
    }
  }
  return largest.second;
}

void crop_ground(std::vector<Vec3>& points, const Bounds& whole, double level) {
  if (!std::isfinite(level) || level - whole.min.y > 0.05 * width_of(whole)) return;
  const double above = level + 0.02 * (whole.max.y - level);
  Bounds standing;
  for (const Vec3& point : points)
    if (point.y > above) standing.include(point);
  const double extent = std::max(width_of(standing), whole.max.y - level);
  if (standing.is_empty() || extent < 1e-6 * width_of(whole) || width_of(whole) < wide_ground * extent) return;
  std::erase_if(points, [&](const Vec3& point) { return point.y <= above; });
  const std::size_t count = points.size();
  for (std::size_t i = 0; i < count; ++i) points.emplace_back(points[i].x, level, points[i].z);
}

}  // namespace

Subject find_subject(std::span<const PlacedMesh> meshes, const Budget& budget) {
  if (meshes.empty()) return {{Vec3(-1, 0, -1), Vec3(1)}, {Vec3(-1, 0, -1), Vec3(1)}};
  std::vector<Item> items = measure(meshes);
  measure_from_middle(items);
  Subject subject{.backdrops = take_backdrops(items)};
  drop_strays(items);

  std::size_t vertices = 0;
  for (const Item& item : items) vertices += meshes[item.index].mesh->positions.size();
  const bool uses_boxes = vertices > most_points && items.size() > 1;
  for (const Item& item : items) {
    budget.poll();
    const auto& [mesh, transform] = meshes[item.index];
    for (unsigned corner = 0; uses_boxes && corner < 8; ++corner)
      subject.outline.push_back(transform_point(transform, corner_of(item.local, corner)));
    if (uses_boxes) continue;
    // A vertex that no triangle uses is not drawn.
    std::vector<bool> is_used(mesh->positions.size());
    for (const Triangle& triangle : mesh->triangles)
      for (const std::uint32_t vertex : triangle) is_used[vertex] = true;
    for (std::size_t vertex = 0; vertex < is_used.size(); ++vertex)
      if (is_used[vertex]) subject.outline.push_back(transform_point(transform, mesh->positions[vertex]));
  }
  const Bounds whole = bounds_of(subject.outline);
  crop_ground(subject.outline, whole, ground_level(meshes, items, width_of(whole)));
  subject.bounds = bounds_of(subject.outline);
  return subject;
}

}  // namespace pfl::rendering
