#include "runtime/render/render.h"

#include "runtime/base/error.h"
#include "runtime/base/progress.h"
#include "runtime/base/text.h"
#include "runtime/render/passes.h"
#include "runtime/render/viewpoints.h"

namespace pfl {

Rendering render(const Scene& scene, const RenderSettings& settings) {
  using namespace rendering;
  const Progress progress(scene.budget(), "rendering");
  // What the colour pass needs at its peak, which is more than any other.
  constexpr std::size_t bytes_per_pixel = 112;
  if (settings.size.area() == 0) fail("a picture must be at least one pixel wide and high");
  const Stage stage(scene, settings.pass == Pass::Color);
  scene.budget().check_room(settings.size.area(), bytes_per_pixel,
                            fmt::format("a picture of {} by {} pixels", settings.size.width, settings.size.height));
  Setup own_setup;
  Setup& setup = settings.shared_setup ? *settings.shared_setup : own_setup;
  const bool keeps_viewpoint = setup.viewpoint && !std::holds_alternative<CameraView>(settings.view);
  const Lens lens(keeps_viewpoint ? stage.from_scene(*setup.viewpoint) : choose_viewpoint(stage, settings),
                  settings.size);
  if (!keeps_viewpoint && !stage.pieces().empty()) setup.viewpoint = stage.to_scene(lens.viewpoint());

  Rendering picture{.viewpoint = stage.to_scene(lens.viewpoint())};
  if (stage.pieces().empty()) picture.warnings.emplace_back("the scene has no triangles to draw");
  for (const std::string& name : stage.undecoded_images())
    picture.warnings.push_back(
        fmt::format("{} is left out of the picture: it is damaged, or is no PNG, JPEG or WebP image", printable(name)));
  switch (settings.pass) {
    case Pass::Color: picture.image = color_pass(stage, lens, settings, setup); break;
    case Pass::Classes: class_pass(stage, lens, picture); break;
    case Pass::ClassMask: class_mask_pass(stage, lens, picture); break;
    case Pass::Instances: instance_pass(stage, lens, picture); break;
    case Pass::Depth: depth_pass(stage, lens, picture); break;
    case Pass::Normals: picture.image = normal_pass(stage, lens); break;
  }
  return picture;
}

}  // namespace pfl
