// A picture together with what each of its pixels shows, for datasets.
#pragma once

#include "runtime/render/render.h"

namespace pfl {

struct LabelledView {
  Viewpoint viewpoint;
  Image8 color;
  /// These two are of the middle of each pixel, in rows from the top. Where nothing shows they hold `no_id` and 0.
  std::vector<ObjectId> objects;
  /// In metres along the camera's axis.
  std::vector<float> depths;
  std::vector<std::string> warnings;
};

/// The settings' pass is not looked at.
LabelledView render_labelled(const Scene& scene, const RenderSettings& settings);

/// By object: the thing that it shows as. That is itself or, for a mesh without a class and for a component such as a
/// pane or a leg, the nearest that holds it and has a class.
std::vector<ObjectId> whole_things(const Scene& scene);

}  // namespace pfl
