// Paint that lies on top of other surfaces. Its `mesh` is empty, so that nothing which measures, searches or infers
// takes it for a surface. Only pictures and files ask for what it shows.
#pragma once

#include <algorithm>

#include "runtime/scene/model.h"

namespace pfl {

class OverlayGeometry final : public Geometry {
 public:
  explicit OverlayGeometry(std::shared_ptr<const Geometry> shown) : shown_(std::move(shown)) {}

  const Mesh& mesh() const override { return nothing_; }
  const std::shared_ptr<const Geometry>& shown() const { return shown_; }

 private:
  std::shared_ptr<const Geometry> shown_;
  Mesh nothing_;
};

inline bool is_overlay(const Surface& surface) {
  return dynamic_cast<const OverlayGeometry*>(surface.geometry.get()) != nullptr;
}

/// Without the overlays.
inline std::size_t surface_count(const Model& model) {
  return model.surfaces.size() - std::ranges::count_if(model.surfaces, is_overlay);
}

/// What an overlay shows. Any other geometry shows itself.
inline const Geometry& shown_by(const Geometry& geometry) {
  const auto* overlay = dynamic_cast<const OverlayGeometry*>(&geometry);
  return *(overlay ? &*overlay->shown() : &geometry);
}

}  // namespace pfl
