// Runs the painters of a canvas at some of its points.
#pragma once

#include "runtime/derive/worker.h"
#include "runtime/surface/canvas.h"

namespace pfl::baking {

/// Less cover than this changes no texel.
constexpr float least_cover = 0.002F;

struct Spot {
  std::uint32_t triangle;
  /// Within the triangle.
  glm::vec2 weights;
  /// May lie a little outside it, so that a pattern goes on beyond the rim of a chart.
  Vec3 position;
};

struct PaintedSpot {
  Look before, after;
  float relief = 0;
  /// Of all layers together, and of those alone that do not look at the colour below them.
  float cover = 0, hiding = 0;
  /// The most that a layer which has paint here asks for.
  float density = 0;
  /// Whether a layer has changed the opacity, and whether to one that is neither 0 nor 1.
  bool has_opacity = false, is_sheer = false;
  /// Whether it is known to see no sky.
  bool is_shut_in = false;
};

struct Brushwork {
  std::vector<PaintedSpot> spots;
  /// If they are kept: for each spot, the cover of each effect.
  std::vector<float> effects;
  /// Whether a painter gives an opacity at all, with or without cover.
  bool may_have_opacity = false;
};

class Brush {
 public:
  /// The scene must not change while it lasts.
  Brush(const Scene& scene, std::span<const Layer> layers, const Tables& tables, const BakeOptions& options);

  struct Grain {
    /// What painters are told, and the finest detail that the surroundings need.
    double texel, spacing;
    /// Whether the old textures are averaged over a texel.
    bool is_filtered;
  };
  /// Safe on several threads, each with its own worker. Throws Unwinding if a painter fails.
  Brushwork paint(const Canvas& canvas, std::span<const Spot> spots, const Grain& grain, Worker& worker) const;

  std::span<const Layer> layers() const { return layers_; }
  /// The names of the effects that are kept, sorted.
  const std::vector<std::string>& effects() const { return effects_; }

 private:
  class Pass;
  struct Needs {
    WantedSurroundings wanted = 0;
    bool reads_color = true;
    std::optional<std::size_t> sources, effect;
  };

  std::span<const Layer> layers_;
  /// By layer.
  std::vector<Needs> needs_;
  std::vector<std::string> effects_;
  std::optional<Survey> survey_;
};

}  // namespace pfl::baking
