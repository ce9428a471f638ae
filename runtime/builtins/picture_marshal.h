// Grids and images in the signatures of builtins.
#pragma once

#include "runtime/builtins/binding.h"
#include "runtime/image/pictures.h"

namespace pfl {

using GridValue = std::shared_ptr<const Grid>;
using ImageValue = std::shared_ptr<const Picture>;

template <>
struct OpaqueContent<Grid> {
  static constexpr const char* name = "Grid";
  static std::size_t byte_size(const Grid& grid) { return grid.samples.size() * sizeof(float); }
};

template <>
struct OpaqueContent<Picture> {
  static constexpr const char* name = "Image";
  static std::size_t byte_size(const Picture& image) { return image.samples.size() * sizeof(float); }
};

/// Throws unless the sides are sound and the budget has room for a picture and its working copies.
ImageSize checked_picture_size(const Context& context, Int width, Int height, std::size_t channels);

}  // namespace pfl
