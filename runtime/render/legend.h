// The colours of classes and of objects, and the key to them.
#pragma once

#include <span>
#include <vector>

#include "runtime/render/render.h"

namespace pfl::rendering {

/// By class. No two that are used have the same colour, and none is black. A class keeps its colour from scene to
/// scene, unless another that is used has it already.
std::vector<Rgb8> class_colors(const Vocabulary& vocabulary, const std::vector<bool>& is_used);

/// Throws unless each of so many objects gets a colour of its own, which is not black.
void check_instance_colors(std::size_t object_count);
Rgb8 instance_color(ObjectId id);

/// In the corner where it hides least.
void draw_legend(Image8& image, std::span<const Label> labels, const Vocabulary& vocabulary, const Rgb8& background);

}  // namespace pfl::rendering
