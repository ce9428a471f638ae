#include "runtime/surface/survey.h"

#include <deque>

#include "runtime/surface/survey/exposure.h"
#include "runtime/surface/survey/ground.h"
#include "runtime/surface/survey/occlusion.h"
#include "runtime/surface/survey/shelter.h"

namespace pfl {
namespace {

using namespace surveying;

enum Member : std::uint8_t {
  Height,
  Occlusion,
  Sky,
  Sun,
  Rain,
  Outdoors,
  Curvature,
  EdgeDistance,
  Water,
  Distance,
  Runoff,
};

/// Of what falls on level ground, the share that the wind drives against a free wall.
constexpr double rain_on_walls = 0.3;

/// What all threads share.
struct Fields {
  explicit Fields(const Scene& scene)
      : budget(scene.budget()), world(drawn_pieces(scene), budget), ground(scene, world) {}

  Budget& budget;
  World world;
  GroundMap ground;
  DistanceField distances{world};
  ExposureField exposure{world};
  ShelterMap shelter{world};
  Memo<bool> is_turned;
};

/// Measures probes of one piece, on one thread.
class Surveyor {
 public:
  Surveyor(const Fields& fields, std::uint32_t piece, const Survey::Request& request, std::size_t count)
      : fields_(fields),
        piece_(piece),
        wanted_(request.wanted),
        spacing_(request.spacing > 0 ? std::min(request.spacing, 1e3) : 0),
        faces_(count),
        ground_(fields.ground, spacing_, count),
        occlusion_(fields.distances, spacing_, count),
        exposure_(fields.exposure, spacing_, wants(Sky, Sun, Rain, Water), count),
        shelter_(fields.shelter, spacing_, count) {}

  void measure(const Probe& probe, Surroundings& result) {
    if (!is_in_range(probe.position)) return;
    const Face& face = faces_.get({{probe.triangle, 0, 0}}, [&](Face& slot) { slot = make_face(probe.triangle); });
    if (wants(Height, Water)) result.height = ground_.height(probe.position);
    if (face.facet.normal == Vec3(0)) return;
    const Spot spot = face.spot(probe.position);
    if (wants(Occlusion)) result.occlusion = occlusion_.at(spot);
    if (wants(Sky, Sun, Rain, Outdoors, Water, Runoff)) measure_weather(face, spot, result);
  }

 private:
  /// What the probes of one triangle have in common.
  struct Face {
    Facet facet;
    Vec3 normal;
    Corners normals;
    /// Give the weights of a point from its way from the first corner.
    Vec3 to_second, to_third;
    bool is_flat;
    double sun;

    Spot spot(const Vec3& position) const {
      if (is_flat) return {&facet, position, normal, normals[0], Vec2(1.0 / 3)};
      const Vec3 way = position - facet.corners[0];
      const Vec2 weights = glm::clamp(Vec2(glm::dot(way, to_second), glm::dot(way, to_third)), 0.0, 1.0);
      return {&facet, position, normal, glm::normalize(point_at(normals, weights) + normal * 1e-9), weights};
    }
  };

  template <typename... Members>
  bool wants(Members... members) const {
    return (wanted_ & ((1U << members) | ...)) != 0;
  }

  Face make_face(std::uint32_t triangle) const {
    const World& world = fields_.world;
    fields_.budget.poll();
    Face face{world.facet(piece_, triangle)};
    if (face.facet.normal == Vec3(0)) return face;
    const bool is_turned =
        world.pieces()[piece_].is_double_sided && wanted_ != 1U << Height &&
        fields_.is_turned.get({{piece_, triangle, 0}}, [&] { return is_weathered_behind(world, face.facet); });
    const double side = is_turned ? -1 : 1;
    face.normal = face.facet.normal * side;
    face.normals = world.corner_normals(face.facet);
    for (Vec3& normal : face.normals) normal *= side;
    face.is_flat = face.normals[0] == face.normals[1] && face.normals[0] == face.normals[2];
    face.sun = unshaded_sun(face.normals[0]);
    const Corners& corners = face.facet.corners;
    const Vec3 area = area_normal(corners);
    face.to_second = glm::cross(corners[2] - corners[0], area) / glm::dot(area, area);
    face.to_third = glm::cross(area, corners[1] - corners[0]) / glm::dot(area, area);
    return face;
  }

  void measure_weather(const Face& face, const Spot& spot, Surroundings& result) {
    const Exposure exposure = exposure_.at(spot);
    const double upward = std::clamp(spot.smooth_normal.y, -1.0, 1.0);
    result.outdoors = exposure.outdoors;
    result.sky = exposure.sky * (1 + upward) / 2;
    if (wants(Sun)) result.sun = exposure.sun * (face.is_flat ? face.sun : unshaded_sun(spot.smooth_normal));
    if (!wants(Rain, Water)) return;
    const double caught = ramp(0.02, 0.7, upward);
    result.rain = rain_on_walls * exposure.slanting_rain * ramp(-0.3, 0, upward) * (1 - caught);
    if (caught > 0 && exposure.outdoors > 0) result.rain += caught * shelter_.openness(spot) * exposure.outdoors;
  }

  const Fields& fields_;
  std::uint32_t piece_;
  WantedSurroundings wanted_;
  double spacing_;
  Recent<Face> faces_;
  GroundMap::Reader ground_;
  OcclusionReader occlusion_;
  ExposureField::Reader exposure_;
  ShelterMap::Reader shelter_;
};

/// Which of the copies that instancing makes of a surface a probe is on.
std::uint32_t copy_at(const World& world, const Probe& probe, std::uint32_t first, std::uint32_t count) {
  if (count == 1 || !is_in_range(probe.position)) return first;
  const std::optional<RayHit> hit = world.index().nearest(probe.position, 0.01, [&](const RayHit& found) {
    return found.placement >= first && found.placement < first + count && found.triangle == probe.triangle;
  });
  return hit ? hit->placement : first;
}

}  // namespace

struct Survey::State : Fields {
  using Fields::Fields;
};

Survey::Survey(const Scene& scene) : state_(std::make_unique<State>(scene)) {}

Survey::~Survey() = default;

std::size_t Survey::add_sources(const SourceTest&, double) { return 0; }

void Survey::measure(const Request& request, std::span<const Probe> probes, std::span<Surroundings> results) const {
  const World& world = state_->world;
  const auto copies =
      std::ranges::equal_range(world.pieces(), std::pair(request.object, request.surface), {},
                               [](const Piece& piece) { return std::pair(piece.object, piece.surface); });
  if (copies.empty() || request.wanted == 0) return;
  const auto first = static_cast<std::uint32_t>(copies.begin() - world.pieces().begin());
  std::optional<Surveyor> surveyor;
  std::uint32_t piece = no_id;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const std::uint32_t copy = copy_at(world, probes[i], first, static_cast<std::uint32_t>(copies.size()));
    if (std::exchange(piece, copy) != copy) surveyor.emplace(*state_, piece, request, probes.size());
    surveyor->measure(probes[i], results[i]);
  }
}

}  // namespace pfl
