// What can be seen from where, and what lies under the open sky.
#include <algorithm>
#include <cmath>

#include "runtime/math/portable.h"
#include "runtime/scene/class_names.h"
#include "runtime/spatial/queries.h"

namespace pfl {
namespace {

/// Rays begin and end this far from a surface, so that neither it nor one in the same place stops them.
constexpr double clearance = 10 * hair;

/// The share that is true of what has been counted.
class Tally {
 public:
  void count(bool is_true, double weight = 1) {
    all_ += weight;
    true_ += is_true ? weight : 0;
  }
  double share() const { return all_ > 0 ? true_ / all_ : 0; }

 private:
  double all_ = 0, true_ = 0;
};

/// One of `count` directions that are spread evenly over the sky, in a spiral.
Vec3 sky_direction(int index, int count) {
  constexpr double golden_angle = 137.50776405003785;
  const double height = (index + 0.5) / count;
  const double radius = std::sqrt(1 - height * height);
  return {radius * portable::cos(golden_angle * index), height, radius * portable::sin(golden_angle * index)};
}

bool is_sheltered(const SceneIndex& index, const Body& body, const Ray& ray) {
  const Scene& scene = index.scene();
  const auto shelters = [&](const Patch& patch) {
    return !belongs_to(scene, patch.object, body.object) && !is_in_sky(scene, patch.object);
  };
  return index.cast(ray, shelters).has_value();
}

}  // namespace

bool is_in_sky(const Scene& scene, ObjectId id) {
  return find_holder(scene, id, [&](ObjectId holder) { return is_standard(scene, holder, {"Sky", "Cloud"}); }) != no_id;
}

double visible_share(const SceneIndex& index, const Body& body, const Body& viewer) {
  constexpr int sample_count = 256;
  const Scene& scene = index.scene();
  const Vec3 eye = viewer.tight_bounds().center();
  const auto hides = [&](const Patch& patch) {
    return !patch.is_glass && !belongs_to(scene, patch.object, body.object) &&
           !belongs_to(scene, patch.object, viewer.object);
  };
  std::vector<SurfacePoint> samples = body.samples(sample_count);
  if (samples.empty()) samples.push_back({body.box.center(), Vec3(0)});
  Tally seen;
  for (const auto& [point, normal] : samples) {
    const double distance = glm::distance(eye, point);
    if (distance <= 2 * clearance) return 1;
    const Ray ray{eye, (point - eye) / distance, clearance, distance - clearance};
    if (body.cast(ray)) continue;
    const double slant = normal == Vec3(0) ? 1 : std::abs(glm::dot(normal, ray.direction));
    seen.count(!index.cast(ray, hides), slant / (distance * distance));
  }
  return seen.share();
}

double open_share(const SceneIndex& index, const Body& body) {
  constexpr int sample_count = 256;
  // A sheer wall shows nothing from above, and is judged by the air beside it.
  constexpr double sheer = 1e-6;
  std::vector<SurfacePoint> samples =
      body.samples(sample_count, [](const Vec3& normal) { return std::abs(normal.y) + sheer; });
  if (samples.empty()) samples.push_back({body.box.center(), Vec3(0)});
  Tally open;
  for (const auto& [point, normal] : samples) {
    const Ray ray{point + normal * Vec3(clearance, 0, clearance), upwards, clearance};
    if (!body.cast(ray)) open.count(!is_sheltered(index, body, ray));
  }
  return open.share();
}

double sky_view(const SceneIndex& index, const Body& body) {
  constexpr int direction_count = 512;
  // Shares no factor with the count, so that neighbouring samples look at distant parts of the sky.
  constexpr int stride = 197;
  const std::vector<SurfacePoint> samples = body.samples(direction_count);
  Tally open;
  for (int i = 0; i < direction_count; ++i) {
    const Vec3 point = samples.empty() ? body.box.center() : samples[i % samples.size()].point;
    const Ray ray{point, sky_direction(i * stride % direction_count, direction_count), clearance};
    if (!body.cast(ray)) open.count(!is_sheltered(index, body, ray));
  }
  return open.share();
}

}  // namespace pfl
