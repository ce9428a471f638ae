// From one coordinate reference system to another, by PROJ. That is loaded on first use, as it is large and most runs
// name no projection.
#pragma once

#include <memory>
#include <string>

#include "runtime/math/vectors.h"

namespace pfl::geo {

/// Longitude and latitude in WGS 84, and metres that are tied to no place.
constexpr std::string_view degrees_crs = "EPSG:4326", local_crs = "local";

/// One spelling for each of the above and for each code, such as `EPSG:3067`. Throws if it is no such name.
std::string canonical_crs(std::string_view name);

/// Points have east or longitude first, whatever the system's own order. For one thread at a time.
class Reprojection {
 public:
  /// Throws if one is not known.
  Reprojection(std::string_view from, std::string_view to);
  Reprojection(const Reprojection&) = delete;
  Reprojection& operator=(const Reprojection&) = delete;
  ~Reprojection();

  /// Not finite where there is no answer.
  Vec2 forward(const Vec2& point) const;
  Vec2 backward(const Vec2& point) const;

 private:
  struct Handles;

  /// Null between equal systems.
  std::unique_ptr<Handles> handles_;
};

}  // namespace pfl::geo
