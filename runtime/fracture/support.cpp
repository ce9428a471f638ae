#include "runtime/fracture/support.h"

#include <algorithm>
#include <set>

namespace pfl::fracture {
namespace {

bool is_beside(const Corners& face, const Corners& other, double gap) {
  const Vec3 normal = area_normal(face);
  const Vec3 heights = (normal * Mat3(other[0], other[1], other[2])) - glm::dot(normal, face[0]);
  return std::min(largest(heights), largest(-heights)) < -gap * glm::length(normal);
}

bool are_near(const Corners& a, const Corners& b, double gap) {
  return !is_beside(a, b, gap) && !is_beside(b, a, gap) && triangle_distance(a, b) <= gap;
}

class SupportSearch {
 public:
  SupportSearch(std::span<Lump> lumps, const LumpIndex& index, const SupportRules& rules, const Budget& budget)
      : lumps_(lumps), index_(index), rules_(rules), budget_(budget), is_held_(lumps.size()), seen_in_(lumps.size()) {}

  /// All that falls with the lump, or nothing if it stays.
  Indices falling_with(std::uint32_t start) {
    if (is_held_[start] || lumps_[start].has_fallen) return {};
    Indices found = search(start, rules_.gap);
    Bounds box;
    for (const std::uint32_t lump : found) box.include(lumps_[lump].box);
    // A whole roof may have been modelled a little above its walls.
    constexpr double slackness = 4;
    if (!found.empty() && largest(box.size()) > 25 * slackness * rules_.gap &&
        search(start, slackness * rules_.gap).empty())
      return {};
    return found;
  }

 private:
  /// Downwards first, as that is where anchors are.
  Indices search(std::uint32_t start, double gap) {
    seen_in_[start] = ++search_count_;
    Indices found{start};
    std::set<std::pair<double, std::uint32_t>> pending{{0, start}};
    bool is_held = false;
    while (!pending.empty() && !is_held) {
      const Lump& lump = lumps_[pending.extract(pending.begin()).value().second];
      is_held = rules_.is_anchored(lump, gap);
      for (auto face = lump.solid.faces.begin(); face != lump.solid.faces.end() && !is_held; ++face) {
        budget_.poll();
        if (face->kind == FaceKind::Covered) continue;
        for (const auto& [other, its_face] : index_.touching(grown(corner_bounds(face->corners), gap))) {
          if (seen_in_[other] == search_count_ || lumps_[other].has_fallen) continue;
          if (!are_near(face->corners, its_face->corners, gap)) continue;
          seen_in_[other] = search_count_;
          found.push_back(other);
          pending.emplace(lumps_[other].box.min.y, other);
          is_held = is_held_[other];
          if (is_held) break;
        }
      }
    }
    if (!is_held) return found;
    // What only the wider gap has joined must be looked at by itself.
    for (const std::uint32_t lump : found) is_held_[lump] = is_held_[lump] || gap == rules_.gap;
    return {};
  }

  std::span<Lump> lumps_;
  const LumpIndex& index_;
  const SupportRules& rules_;
  const Budget& budget_;
  std::vector<bool> is_held_;
  std::vector<std::uint32_t> seen_in_;
  std::uint32_t search_count_ = 0;
};

}  // namespace

LumpIndex::LumpIndex(std::span<const Lump> lumps) {
  std::vector<BoxIndex::Entry> entries;
  for (std::uint32_t lump = 0; lump < lumps.size(); ++lump) {
    for (const Face& face : lumps[lump].solid.faces) {
      if (face.kind == FaceKind::Covered) continue;
      entries.push_back({corner_bounds(face.corners), static_cast<std::uint32_t>(places_.size())});
      places_.push_back({lump, &face});
    }
  }
  index_ = BoxIndex(std::move(entries));
}

std::vector<LumpIndex::Place> LumpIndex::touching(const Bounds& box) const {
  const std::vector<std::uint32_t> ids = index_.touching(box);
  std::vector<Place> found(ids.size());
  std::ranges::transform(ids, found.begin(), [&](std::uint32_t id) { return places_[id]; });
  return found;
}

std::optional<LumpIndex::Place> LumpIndex::nearest(const Vec3& point, double within) const {
  std::optional<Place> best;
  for (const Place& place : touching(grown({point, point}, within))) {
    if (const double distance = closest_point(place.face->corners, point).distance; distance < within) {
      within = distance;
      best = place;
    }
  }
  return best;
}

bool are_in_contact(const Faces& a, const Faces& b, double gap) {
  const Bounds around = grown(bounds_of(b), gap);
  return std::ranges::any_of(a, [&](const Face& one) {
    const Bounds box = corner_bounds(one.corners);
    return touches(box, around) && std::ranges::any_of(b, [&](const Face& other) {
             return touches(grown(box, gap), corner_bounds(other.corners)) && are_near(one.corners, other.corners, gap);
           });
  });
}

std::vector<Indices> let_fall(std::span<Lump> lumps, const LumpIndex& index, std::vector<Bounds> losses,
                              const SupportRules& rules, const Budget& budget) {
  SupportSearch search(lumps, index, rules, budget);
  std::vector<BoxIndex::Entry> entries(lumps.size());
  for (std::uint32_t i = 0; i < lumps.size(); ++i) entries[i] = {lumps[i].box, i};
  const BoxIndex boxes(std::move(entries));
  std::vector<bool> is_judged(lumps.size());
  std::vector<Indices> fallen;
  while (!losses.empty()) {
    const Bounds loss = grown(losses.back(), rules.reach);
    losses.pop_back();
    for (const std::uint32_t near : boxes.touching(loss)) {
      if (is_judged[near]) continue;
      is_judged[near] = true;
      Indices falling = search.falling_with(near);
      for (const std::uint32_t lump : falling) {
        lumps[lump].has_fallen = true;
        losses.push_back(lumps[lump].box);
      }
      if (!falling.empty()) fallen.push_back(std::move(falling));
    }
  }
  return fallen;
}

}  // namespace pfl::fracture
