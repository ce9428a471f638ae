#include "runtime/fracture/slabs.h"

#include <algorithm>

#include "runtime/scene/looks.h"

namespace pfl::fracture {
namespace {

/// Less than this is no thickness.
constexpr double skin = 5e-4;

class SlabMaker {
 public:
  SlabMaker(const Faces& faces, std::span<const Triangle> triangles, const Indices& flat, const SceneIndex& index,
            const Makeups& makeups)
      : faces_(faces),
        triangles_(triangles),
        flat_(flat),
        index_(index),
        makeups_(makeups),
        makeup_(makeups.at(faces[flat[0]].object)) {
    for (const std::uint32_t face : flat) normal_ += area_normal(faces[face].corners);
    area_ = glm::length(normal_) / 2;
    normal_ = glm::normalize(normal_);
  }

  Solid make() {
    Solid slab{faces_at(faces_, flat_)};
    if (makeup_.thickness < skin || !is_finite(normal_) || is_film()) return slab;
    sound();
    if (depth_ < skin) return slab;
    const std::vector<FaceEdge> rim = open_edges(triangles_, flat_);
    find_shifts(rim);
    for (const std::uint32_t face : flat_)
      slab.faces.push_back(faces_[face].with({behind(face, 0), behind(face, 2), behind(face, 1)}, kind_));
    for (const auto& [face, from] : rim) {
      const std::uint32_t to = (from + 1) % 3;
      const Corners& front = faces_[face].corners;
      slab.faces.push_back(faces_[face].with({front[to], front[from], behind(face, from)}, kind_));
      slab.faces.push_back(faces_[face].with({front[to], behind(face, from), behind(face, to)}, kind_));
    }
    slab.is_closed = true;
    return slab;
  }

 private:
  /// Glass and leaves would show what was put behind them.
  bool is_film() const {
    const Scene& scene = index_.scene();
    const Face& face = faces_[flat_[0]];
    const Material& material = scene.material(scene.model(scene[face.object].model).surfaces[face.surface].material);
    return is_see_through(material) || (opacity_of(material) == Opacity::CutOut && material.double_sided);
  }

  std::optional<PatchHit> cast(const Ray& ray, FirstHit::Filter accepts) const {
    return index_.cast(ray, [&](const Patch& patch) { return makeups_.contains(patch.object); }, std::move(accepts));
  }

  /// To what lies on it from behind, or half way to the other side of a thin thing. Nothing if there is room behind.
  std::optional<double> depth_at(const Vec3& point) const {
    const double reach = std::max(std::min(makeup_.solid_up_to, 1.0), makeup_.thickness);
    const auto is_other_side = [&](const PatchHit& hit) { return glm::dot(hit.normal(), normal_) < 0; };
    const auto hit = cast({point, -normal_, -skin / 4, reach},
                          [&](const PatchHit& met) { return met.distance > skin / 4 || is_other_side(met); });
    if (hit && is_other_side(*hit)) return hit->distance / 2;
    return hit && hit->distance <= makeup_.thickness ? std::optional(hit->distance) : std::nullopt;
  }

  void sound() {
    constexpr std::array<Vec2, 4> spots{{{0.31, 0.36}, {0.66, 0.15}, {0.16, 0.68}, {0.17, 0.14}}};
    const std::size_t count = area_ > 0.2 ? 9 : area_ > 0.01 ? 3 : 1;
    std::vector<double> depths;
    std::size_t taken = 0;
    double passed = 0;
    for (const std::uint32_t face : flat_) {
      passed += glm::length(area_normal(faces_[face].corners)) / (2 * area_);
      for (; static_cast<double>(taken) + 0.5 < passed * static_cast<double>(count); ++taken)
        if (const auto depth = depth_at(point_at(faces_[face].corners, spots[taken % spots.size()])))
          depths.push_back(*depth);
    }
    std::ranges::sort(depths);
    kind_ = 3 * depths.size() >= 2 * count ? FaceKind::Covered : FaceKind::Lining;
    depth_ = kind_ == FaceKind::Covered ? depths[depths.size() / 2] : makeup_.thickness;
  }

  /// How far an edge of the slab must lean inwards for each metre of depth, to stay behind a face around the corner.
  double lean_at(const Vec3& middle, const Vec3& inwards) const {
    constexpr double probe = 0.004;
    constexpr double clearance = 0.03;
    constexpr double most = 4;
    const auto hit = cast({middle + (inwards - normal_ / most) * probe, -inwards, 0, 1.1 * probe},
                          [&](const PatchHit& met) { return glm::dot(met.normal(), inwards) < -0.1; });
    if (!hit) return 0;
    return std::clamp(glm::dot(hit->normal(), normal_) / glm::dot(hit->normal(), inwards), 0.0, most) + clearance;
  }

  void find_shifts(std::span<const FaceEdge> rim) {
    std::vector<std::pair<Vec3, double>> leans;
    double perimeter = 0;
    double leaning = 0;
    for (const auto& [face, corner] : rim) {
      const Vec3& from = faces_[face].corners[corner];
      const Vec3& to = faces_[face].corners[(corner + 1) % 3];
      const Vec3 inwards = glm::normalize(glm::cross(normal_, to - from));
      leans.emplace_back(inwards, lean_at((from + to) / 2.0, inwards));
      perimeter += glm::distance(from, to);
      leaning += glm::distance(from, to) * leans.back().second;
    }
    // The back must not turn inside out, and a narrow strip is no end of a long bar.
    depth_ = std::min({depth_, 0.6 * area_ / leaning, 12 * area_ / perimeter});
    for (int round = 0; round < 4; ++round) {
      for (std::size_t i = 0; i < rim.size(); ++i) {
        const auto& [inwards, lean] = leans[i];
        for (const std::uint32_t corner : {rim[i].corner, (rim[i].corner + 1) % 3}) {
          Vec3& shift = shifts_.try_emplace(triangles_[rim[i].face][corner], 0).first->second;
          shift += inwards * std::max(0.0, lean - glm::dot(shift, inwards));
        }
      }
    }
  }

  Vec3 behind(std::uint32_t face, std::uint32_t corner) const {
    const auto shift = shifts_.find(triangles_[face][corner]);
    return faces_[face].corners[corner] + ((shift == shifts_.end() ? Vec3(0) : shift->second) - normal_) * depth_;
  }

  const Faces& faces_;
  std::span<const Triangle> triangles_;
  const Indices& flat_;
  const SceneIndex& index_;
  const Makeups& makeups_;
  const Makeup& makeup_;
  Vec3 normal_{0};
  double area_ = 0, depth_ = 0;
  FaceKind kind_ = FaceKind::Lining;
  /// Along the sheet, for each metre of depth, by the number of a corner on the rim.
  std::map<std::uint32_t, Vec3> shifts_;
};

}  // namespace

Solid slab_of(const Faces& faces, std::span<const Triangle> triangles, const Indices& flat, const SceneIndex& index,
              const Makeups& makeups) {
  return SlabMaker(faces, triangles, flat, index, makeups).make();
}

}  // namespace pfl::fracture
