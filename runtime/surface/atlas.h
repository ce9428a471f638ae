// The texels of one page, and the materials that show them.
#pragma once

#include "runtime/scene/maps.h"
#include "runtime/surface/layout.h"
#include "runtime/surface/tiles.h"

namespace pfl::baking {

class Atlas {
 public:
  /// Paints the page, on all threads. `name` starts those of its images.
  Atlas(const Page& page, const Brush& brush, const std::string& name, Worker& worker);

  /// For a canvas that has patches here. Those that had one material get one again, and so do all overlays.
  Material material_of(const Canvas& canvas) const;
  /// Of an overlay: whether any paint is on the facet.
  bool has_paint(const Patch& patch, const Facet& facet) const;

 private:
  /// What the texels of one material hold.
  struct Range {
    static constexpr std::size_t color = 0, alpha = 3, roughness = 4, metallic = 5, normal = 6, count = 8;
    using Codes = std::array<std::uint8_t, count>;

    Codes low{255, 255, 255, 255, 255, 255, 255, 255}, high{};
    bool is_sheer = false;

    void include(const Codes& least, const Codes& most);
    bool varies(std::size_t first, std::size_t channels) const;
    bool has_color_map() const { return varies(color, 4); }
    bool has_finish_map() const { return varies(roughness, 2); }
    bool has_normal_map() const;
  };

  MaterialId group_of(const Canvas& canvas) const;
  Range paint(std::span<const Tile> tiles, const Brush& brush, Worker& worker);
  void write(const Tile& tile, const TileSpots& spots, const Brushwork& work, Range& range);
  void encode(const Brush& brush, const std::string& name, Worker& worker);

  const Scene& scene_;
  bool is_overlay_;
  Image8 color_, finish_, normal_;
  std::vector<Image8> masks_;
  /// 0 where a texel has been painted, and 255 elsewhere.
  Image8 gaps_;
  std::map<MaterialId, Range> ranges_;
  /// All that any material needs.
  Maps maps_;
};

}  // namespace pfl::baking
