#include "runtime/scene/details.h"

#include <algorithm>

#include "runtime/scene/maps.h"
#include "runtime/scene/subset.h"
#include "runtime/scene/textures.h"

namespace pfl {
namespace {

const DetailedDocument* document_of(const Origin& origin) {
  return dynamic_cast<const DetailedDocument*>(origin.document.get());
}

}  // namespace

MaterialDetails details_of(const Material& material) {
  const DetailedDocument* document = document_of(material.origin);
  MaterialDetails details = document ? document->material_details(material.origin.index) : MaterialDetails();
  if (material.maps) apply_maps(*material.maps, details);
  if (material.color.a < 1 && details.alpha_mode == AlphaMode::Opaque) details.alpha_mode = AlphaMode::Blend;
  return details;
}

std::optional<double> orthographic_height(const Camera& camera) {
  // A script that sets the field of view gives the camera perspective.
  const DetailedDocument* document = document_of(camera.origin);
  if (!document || !camera.far || camera.field_of_view != Camera().field_of_view) return {};
  const std::optional<double> ratio = document->orthographic_height(camera.origin.index);
  return ratio ? std::optional(*ratio * *camera.far) : std::nullopt;
}

std::vector<glm::vec2> further_uvs(const Geometry& geometry, std::size_t set) {
  if (const Subset* subset = subset_of(geometry)) {
    const std::vector<glm::vec2> all = further_uvs(*subset->source, set);
    std::vector<glm::vec2> own;
    if (all.empty()) return own;
    std::ranges::transform(subset->blends(), std::back_inserter(own),
                           [&](const Subset::Blend& blend) { return interpolate(all, blend.vertices, blend.weights); });
    if (own.empty())
      std::ranges::transform(subset->vertices(), std::back_inserter(own),
                             [&](std::uint32_t vertex) { return all[vertex]; });
    return own;
  }
  if (set == former_uv_set) return geometry.mesh().uvs;
  const auto* layered = dynamic_cast<const LayeredGeometry*>(&geometry);
  return layered ? layered->further_uvs(set) : std::vector<glm::vec2>();
}

}  // namespace pfl
