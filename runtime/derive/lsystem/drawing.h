// What a turtle leaves behind.
#pragma once

#include "runtime/geometry/form.h"
#include "runtime/scene/scene.h"
#include "runtime/value/productions.h"

namespace pfl {

/// Meshes and placements are in the frame that the turtle started in.
struct Drawing {
  struct Sheet {
    std::shared_ptr<const Geometry> geometry;
    Material material;
  };
  struct Placed {
    std::shared_ptr<const Scene> asset;
    Mat4 transform;
    std::uint64_t key;
  };
  /// All that was drawn as one class. Without one it belongs to the L-system's own object.
  struct Part {
    const ClassInfo* made_class = nullptr;
    std::vector<Sheet> sheets;
    std::vector<Placed> assets;
  };
  /// A generator's name in the word.
  struct HandOver {
    Generator generator;
    /// In the site's space, with y along the turtle's heading and z along its up.
    Frame frame;
    std::uint64_t key;
  };

  std::vector<Part> parts;
  std::vector<HandOver> hand_overs;
};

}  // namespace pfl
