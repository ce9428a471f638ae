#include "runtime/render/render.h"

#include "runtime/base/error.h"
#include "runtime/base/progress.h"
#include "runtime/base/text.h"
#include "runtime/render/passes.h"
#include "runtime/render/viewpoints.h"

namespace pfl {
namespace {

using namespace rendering;

/// All that the passes of one picture share.
struct Shot {
  Shot(const Scene& scene, const RenderSettings& settings, bool with_colors)
      : progress(scene.budget(), "rendering"),
        stage(scene, with_colors),
        setup(settings.shared_setup ? *settings.shared_setup : own_setup),
        lens(aim(settings), settings.size) {
    if (stage.pieces().empty()) warnings.emplace_back("the scene has no triangles to draw");
    for (const std::string& name : stage.undecoded_images())
      warnings.push_back(fmt::format("{} is left out of the picture: it is damaged, or is no PNG, JPEG or WebP image",
                                     printable(name)));
  }

  Viewpoint aim(const RenderSettings& settings) {
    // What the colour pass needs at its peak, which is more than any other.
    constexpr std::size_t bytes_per_pixel = 112;
    if (settings.size.area() == 0) fail("a picture must be at least one pixel wide and high");
    stage.budget().check_room(settings.size.area(), bytes_per_pixel,
                              fmt::format("a picture of {} by {} pixels", settings.size.width, settings.size.height));
    if (setup.viewpoint && !std::holds_alternative<CameraView>(settings.view))
      return stage.from_scene(*setup.viewpoint);
    const Viewpoint chosen = choose_viewpoint(stage, settings);
    if (!stage.pieces().empty()) setup.viewpoint = stage.to_scene(chosen);
    return chosen;
  }

  Progress progress;
  Stage stage;
  Setup own_setup;
  Setup& setup;
  Lens lens;
  std::vector<std::string> warnings;
};

}  // namespace

Rendering render(const Scene& scene, const RenderSettings& settings) {
  const Shot shot(scene, settings, settings.pass == Pass::Color);
  const Stage& stage = shot.stage;
  const Lens& lens = shot.lens;
  Rendering picture{.viewpoint = stage.to_scene(lens.viewpoint()), .warnings = shot.warnings};
  switch (settings.pass) {
    case Pass::Color: picture.image = color_pass(stage, lens, settings, shot.setup); break;
    case Pass::Classes: class_pass(stage, lens, picture); break;
    case Pass::ClassMask: class_mask_pass(stage, lens, picture); break;
    case Pass::Instances: instance_pass(stage, lens, picture); break;
    case Pass::Depth: depth_pass(stage, lens, picture); break;
    case Pass::Normals: picture.image = normal_pass(stage, lens); break;
  }
  return picture;
}

LabelledView render_labelled(const Scene& scene, const RenderSettings& settings) {
  const Shot shot(scene, settings, true);
  LabelledView view{.viewpoint = shot.stage.to_scene(shot.lens.viewpoint()), .warnings = shot.warnings};
  view.color = color_pass(shot.stage, shot.lens, settings, shot.setup, &view);
  return view;
}

}  // namespace pfl
