#include "runtime/surface/survey/surveyor.h"

#include "runtime/surface/survey/occlusion.h"

namespace pfl::surveying {
namespace {

/// Of Surroundings, in their order.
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
        shelter_(fields.shelter, spacing_, count),
        edges_(fields.edges, spacing_, count),
        streaks_(fields.streaks, spacing_, count) {
    if (request.sources) sources_.emplace(fields.sources.at(*request.sources), piece, spacing_, count);
  }

  void measure(const Probe& probe, Surroundings& result) {
    if (!is_in_range(probe.position)) return;
    const Face& face = faces_.get({{probe.triangle, 0, 0}}, [&](Face& slot) { slot = make_face(probe.triangle); });
    if (wants(Height, Water)) result.height = ground_.height(probe.position);
    if (wants(Distance) && sources_) result.distance = sources_->distance(probe.position);
    if (face.facet.normal == Vec3(0)) return;
    const Spot spot = face.spot(probe.position);
    if (wants(Occlusion)) result.occlusion = occlusion_.at(spot);
    std::optional<NearEdges> edges;
    if (wants(Curvature, EdgeDistance)) edges = edges_.at(spot);
    if (wants(EdgeDistance)) result.edge_distance = edges->distance;
    if (wants(Curvature)) result.curvature = edges->curvature + (face.is_flat ? 0 : bulge(spot));
    if (wants(Sky, Sun, Rain, Outdoors, Water)) measure_weather(face, spot, edges, result);
    if (!wants(Runoff) || !sources_) return;
    result.runoff = sources_->runoff(spot);
    if (result.runoff > 0) result.runoff *= exposure_.at(spot).outdoors;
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

  void measure_weather(const Face& face, const Spot& spot, const std::optional<NearEdges>& edges,
                       Surroundings& result) {
    const Exposure exposure = exposure_.at(spot);
    const double upward = std::clamp(spot.smooth_normal.y, -1.0, 1.0);
    result.outdoors = exposure.outdoors;
    result.sky = exposure.sky * (1 + upward) / 2;
    if (wants(Sun)) result.sun = exposure.sun * (face.is_flat ? face.sun : unshaded_sun(spot.smooth_normal));
    if (!wants(Rain, Water)) return;
    const double caught = ramp(0.02, 0.7, upward);
    result.rain = rain_on_walls * exposure.slanting_rain * ramp(-0.3, 0, upward) * (1 - caught);
    if (caught > 0 && exposure.outdoors > 0) result.rain += caught * shelter_.openness(spot) * exposure.outdoors;
    if (!wants(Water) || exposure.outdoors == 0) return;
    const double wall = ramp(0.5, 0.25, upward) * ramp(-0.5, -0.2, upward);
    if (wall > 0 && std::abs(spot.normal.y) < 0.9) result.water = wall * water_on_wall(spot, exposure, result.height);
    if (upward > 0.25 && result.rain > 0) result.water += (1 - wall) * result.rain * gathering(spot, edges);
  }

  static bool is_sloping(const Spot& spot) { return spot.normal.y > 0.25 && spot.normal.y < 0.999; }

  double water_on_wall(const Spot& spot, const Exposure& exposure, double height) {
    const double share = rivulets(spot.position, spot.normal, spacing_);
    const double film = exposure.slanting_rain * (0.04 + 0.1 * share);
    const double splash = 0.5 * ramp(0.35 + 0.15 * share, 0, height) * ramp(0, 0.5, exposure.sky);
    const double streak = exposure.sky > 0 ? streaks_.at(spot) * ramp(0, 0.3, exposure.sky) : 0;
    return 1 - (1 - film) * (1 - splash) * (1 - streak);
  }

  /// Of the rain on a roof or the ground, how much is there at once.
  double gathering(const Spot& spot, const std::optional<NearEdges>& known) {
    constexpr double on_level = 0.2;
    if (!is_sloping(spot)) return on_level;
    const NearEdges edges = known ? *known : edges_.at(spot);
    const double share = rivulets(spot.position, spot.normal, spacing_);
    const double eave = 0.4 * ramp(edge_reach, 0, edges.eave_distance) * (0.5 + 0.5 * share);
    const double valley = 0.8 * ramp(0.35, 0, edges.valley_distance);
    return glm::mix(on_level, std::min(0.12 + 0.25 * share + std::max(eave, valley), 1.0),
                    ramp(0.999, 0.98, spot.normal.y));
  }

  /// The curvature that the mesh's normals show.
  double bulge(const Spot& spot) {
    if (!curvatures_) {
      curvatures_ = fields_.curvatures.get({{piece_, 0, 0}}, [&] {
        return std::make_shared<const std::vector<float>>(vertex_curvatures(fields_.world, piece_));
      });
    }
    const auto [a, b, c] = fields_.world.pieces()[piece_].placed.mesh->triangles[spot.facet->triangle];
    const Vec3 values((*curvatures_)[a], (*curvatures_)[b], (*curvatures_)[c]);
    const double mean = glm::dot(values, Vec3(1 - spot.weights.x - spot.weights.y, spot.weights));
    return spot.normal == spot.facet->normal ? mean : -mean;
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
  EdgeMap::Reader edges_;
  StreakMap::Reader streaks_;
  std::optional<Sources::Reader> sources_;
  std::shared_ptr<const std::vector<float>> curvatures_;
};

}  // namespace

Fields::Fields(const Scene& scene)
    : budget(scene.budget()),
      world(drawn_pieces(scene), budget),
      ground(scene, world),
      streaks(
          [this](const Lattice& lattice, const glm::ivec3& cell) { return rain_drips(world, edges, lattice, cell); }) {}

void measure_piece(const Fields& fields, std::uint32_t piece, const Survey::Request& request,
                   std::span<const Probe> probes, std::span<Surroundings> results) {
  Surveyor surveyor(fields, piece, request, probes.size());
  for (std::size_t i = 0; i < probes.size(); ++i) {
    results[i] = {};
    surveyor.measure(probes[i], results[i]);
  }
}

}  // namespace pfl::surveying
