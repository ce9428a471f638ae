// The maps that scripts make from grids and images. A `Material` carries only a key to them, so that it stays plain
// data, which is cheap to copy and can be compared and used as a key. Constants and productions make maps where there
// is no scene to put them in, so the process keeps them, each once. All of this is safe on several threads.
#pragma once

#include <optional>

#include "runtime/builtins/picture_marshal.h"
#include "runtime/scene/maps.h"

namespace pfl {

/// Follows from the content. 0 stands for no maps.
using MapsKey = std::uint32_t;

MapsKey key_of(const std::shared_ptr<const Maps>& maps);
std::shared_ptr<const Maps> maps_of(MapsKey key);

/// Each may be null.
struct MapSources {
  ImageValue color, emissive;
  /// In metres.
  GridValue height;
  GridValue roughness, metallic;
};

/// `maps` with the sources in the place of what it had. Pictures that were encoded before are not encoded again.
Maps with_sources(Maps maps, const MapSources& sources, Budget& budget);

}  // namespace pfl
