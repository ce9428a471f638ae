// The kinds of picture.
#pragma once

#include "runtime/render/lens.h"
#include "runtime/render/stage.h"

namespace pfl::rendering {

Image8 color_pass(const Stage& stage, const Lens& lens, const RenderSettings& settings, Setup& setup);
Image8 normal_pass(const Stage& stage, const Lens& lens);

/// These set the picture's image, and what is needed to read it.
void class_pass(const Stage& stage, const Lens& lens, Rendering& picture);
void class_mask_pass(const Stage& stage, const Lens& lens, Rendering& picture);
void instance_pass(const Stage& stage, const Lens& lens, Rendering& picture);
void depth_pass(const Stage& stage, const Lens& lens, Rendering& picture);

}  // namespace pfl::rendering
