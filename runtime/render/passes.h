// The kinds of picture.
#pragma once

#include "runtime/render/labelled_view.h"
#include "runtime/render/lens.h"
#include "runtime/render/stage.h"

namespace pfl::rendering {

/// With `labels`, it also does `label_pass`, from the same rays.
Image8 color_pass(const Stage& stage, const Lens& lens, const RenderSettings& settings, Setup& setup,
                  LabelledView* labels = nullptr);
Image8 normal_pass(const Stage& stage, const Lens& lens);

/// These set the picture's image, and what is needed to read it.
void class_pass(const Stage& stage, const Lens& lens, Rendering& picture);
void class_mask_pass(const Stage& stage, const Lens& lens, Rendering& picture);
void instance_pass(const Stage& stage, const Lens& lens, Rendering& picture);
void depth_pass(const Stage& stage, const Lens& lens, Rendering& picture);

/// Sets the objects and the depths. Some pixels' hits are known.
void label_pass(const Stage& stage, const Lens& lens, std::span<const std::optional<RayHit>> known, LabelledView& view);

}  // namespace pfl::rendering
