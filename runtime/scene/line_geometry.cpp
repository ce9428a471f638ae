#include "runtime/scene/line_geometry.h"

namespace pfl {

const Mesh& LineGeometry::mesh() const {
  if (is_built_.load(std::memory_order_acquire)) return mesh_;
  const std::lock_guard lock(building_);
  if (!is_built_.load(std::memory_order_relaxed)) {
    Mesh mesh = tube_mesh(lines_, *budget_);
    budget_->charge(mesh.byte_size(), 1, "bytes of tubes");
    mesh_ = std::move(mesh);
    is_built_.store(true, std::memory_order_release);
  }
  return mesh_;
}

std::shared_ptr<const Geometry> LineGeometry::rescaled(double factor) const {
  CenterLines copy = lines_;
  for (LineJoint& joint : copy.joints) joint = {joint.position * factor, joint.width * factor};
  for (CenterLine& line : copy.lines) line.bulge *= static_cast<float>(factor);
  if (budget_) return std::make_shared<const LineGeometry>(std::move(copy), *budget_);
  return std::make_shared<const LineGeometry>(std::move(copy), Geometry::rescaled(factor)->mesh());
}

}  // namespace pfl
