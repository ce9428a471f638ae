#include "runtime/scene/rescale.h"

#include <cmath>

#include "runtime/base/error.h"
#include "runtime/math/transform.h"
#include "runtime/scene/overlay.h"
#include "runtime/scene/subset.h"

namespace pfl {
namespace {

void scale_lengths(Mat4& transform, double factor) {
  transform[3] *= Vec4(Vec3(factor), 1);
  if (!is_finite(transform)) fail("at this scale, an object has a place that is not finite");
}

/// What was shared stays shared.
class GeometryScaler {
 public:
  GeometryScaler(Scene& scene, double factor) : scene_(scene), factor_(factor) {}

  std::shared_ptr<const Geometry> scaled(const Geometry& geometry) {
    std::shared_ptr<const Geometry>& known = scaled_[&geometry];
    if (known) return known;
    if (const Geometry& shown = shown_by(geometry); &shown != &geometry)
      return known = std::make_shared<const OverlayGeometry>(scaled(shown));
    const Subset* subset = subset_of(geometry);
    if (!subset) return known = geometry.rescaled(factor_);
    Subset copy{scaled(*subset->source), subset->triangles, subset->transform, subset->corners};
    for (Subset::Corner& corner : copy.corners) corner.lift *= factor_;
    scale_lengths(copy.transform, factor_);
    return known = scene_.intern(std::move(copy));
  }

 private:
  Scene& scene_;
  double factor_;
  std::map<const Geometry*, std::shared_ptr<const Geometry>> scaled_;
};

}  // namespace

std::shared_ptr<const Geometry> Geometry::rescaled(double factor) const {
  Mesh copy = mesh();
  for (Vec3& position : copy.positions) position *= factor;
  return std::make_shared<const MadeGeometry>(std::move(copy));
}

void rescale(Scene& scene, double factor) {
  const double metres_per_unit = scene.metres_per_unit_ * factor;
  if (!std::isfinite(metres_per_unit) || metres_per_unit <= 0) fail("the scale of a scene must be a number above 0");
  if (factor == 1) return;
  scene.metres_per_unit_ = metres_per_unit;
  for (ObjectId id = 0; id < scene.id_count(); ++id) {
    Mat4 transform = scene[id].transform.matrix();
    scale_lengths(transform, factor);
    scene.objects_[id].transform = transform;
  }
  for (auto& placed : scene.placements)
    for (Mat4& placement : placed.second) scale_lengths(placement, factor);
  for (auto& [id, camera] : scene.cameras) {
    camera.near *= factor;
    if (camera.far) *camera.far *= factor;
  }
  for (auto& [id, light] : scene.lights)
    if (light.range) *light.range *= factor;

  // The scaler knows geometry by its address, which must not be used again meanwhile.
  const std::deque<Model> old_models = scene.models_;
  GeometryScaler scaler(scene, factor);
  scene.replace_geometry([&](const Geometry& geometry) { return scaler.scaled(geometry); });
}

}  // namespace pfl
