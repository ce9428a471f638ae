// How finely paint is baked.
#pragma once

namespace pfl {

struct BakeOptions {
  /// Texels to the metre, where the budget allows.
  double density = 128;
  /// Of all atlases together, in millions of texels. 0 leaves it to the size of what is painted.
  double texel_budget = 0;
  /// For a quick look: painters see no edges, which take longest to find and are too fine for few texels.
  bool is_draft = false;
  /// Whether to keep an image of each effect's cover, for the shaders of an engine.
  bool keeps_masks = false;
  /// Lets several bakes lay the same texels on the same surfaces. It is the most that the factor common to all
  /// densities may be, and a bake that needs a lower one leaves that here.
  double* shared_fineness = nullptr;
};

}  // namespace pfl
