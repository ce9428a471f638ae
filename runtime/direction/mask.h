// Where on its objects a filter acts: by their painted vertex colours, or by an image. See docs/maps.md.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "runtime/base/files.h"
#include "runtime/scene/scene.h"

namespace pfl {

class MaskSource;

/// From a map's cell, such as `vertex.r`, `wear.png` or `not top:paths.png`. Paths start from `folder`, and an image
/// that is seen from the top covers `extent`. Throws an Error that says what is wrong.
std::shared_ptr<const MaskSource> read_mask(std::string_view text, const Files& files, const Path& folder,
                                            const Bounds& extent, Budget& budget);

/// Whether it goes by vertex colours or UVs.
bool reads_surface(const MaskSource& source);

/// The product of some masks, from 0 to 1. Safe on several threads.
struct Masks {
  std::vector<std::shared_ptr<const MaskSource>> sources;

  bool empty() const { return sources.empty(); }
  bool operator==(const Masks&) const = default;

  /// The position is in world space.
  double at(const Vec3& position, const Color& vertex_color, const Vec2& uv) const;
  /// With the colour and UVs of the nearest point of the object and all that belongs to it.
  double near(const Scene& scene, ObjectId id, const Vec3& point) const;
  /// Over the area of the same.
  double mean(const Scene& scene, ObjectId id) const;
};

}  // namespace pfl
