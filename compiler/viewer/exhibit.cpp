#include "compiler/viewer/exhibit.h"

#include <algorithm>

#include "runtime/io/scene_file.h"
#include "runtime/render/labelled_view.h"
#include "runtime/render/stage.h"
#include "runtime/render/viewpoints.h"
#include "runtime/scene/details.h"
#include "runtime/scene/short_id.h"

namespace pfl::viewer {
namespace {

constexpr float least_alpha = 0.02F;

/// Keeps the last file that is written to it.
class OneFileInMemory final : public Files {
 public:
  std::string read(const Path& path, const Budget& budget) const override { return disk_files().read(path, budget); }
  bool is_file(const Path& path) const override { return disk_files().is_file(path); }
  Path resolve(const Path& path) const override { return disk_files().resolve(path); }
  void write(std::span<const OutputFile> files) override {
    bytes.clear();
    for (const std::string_view piece : files.back().pieces) bytes += piece;
  }

  std::string bytes;
};

}  // namespace

Exhibit::Exhibit(Scene start, const Limits& limits, std::shared_ptr<const void> source)
    : source_(std::move(source)), budget(limits), scene(std::move(start)) {
  scene.set_budget(budget);
}

Exhibit::~Exhibit() = default;

const std::string& Exhibit::glb() const {
  const std::lock_guard lock(making_);
  if (glb_.empty()) {
    OneFileInMemory file;
    Warnings ignored;
    Scene shown = scene;
    for (ObjectId id = 0; id < scene.id_count(); ++id)
      if (!is_drawn(scene[id].role) && !scene[id].is_removed && scene[id].model != no_id)
        shown.replace_model(id, no_id);
    save_scene(shown, file, "scene.glb", {.merging = Merging::Always}, ignored);
    glb_ = std::move(file.bytes);
  }
  return glb_;
}

const rendering::Stage& Exhibit::stage() const {
  if (!stage_) stage_ = std::make_unique<rendering::Stage>(scene, false);
  return *stage_;
}

ObjectId Exhibit::thing_at(Ray ray) const {
  const std::lock_guard lock(making_);
  ray.origin = stage().from_scene(ray.origin * scene.metres_per_unit());
  const std::optional<RayHit> hit = stage().see(ray, least_alpha);
  return hit ? whole_things(scene)[stage().pieces()[hit->placement].object] : no_id;
}

Json Exhibit::first_view() const {
  const std::lock_guard lock(making_);
  if (stage().pieces().empty()) return {};
  RenderSettings settings{.size = {1100, 900}, .is_fast = true};
  const auto camera = std::ranges::find_if(scene.cameras, [this](const auto& one) {
    return !scene[one.first].is_removed && !orthographic_height(one.second);
  });
  if (camera != scene.cameras.end()) settings.view = CameraView{camera->first};
  const Viewpoint chosen = rendering::choose_viewpoint(stage(), settings);
  // The camera turns about what is ahead of it, as far off as the middle of the stage, which is its origin.
  const Vec3 ahead = -chosen.axes[2];
  const double distance = std::max(-glm::dot(chosen.position, ahead), 0.3) * stage().metres();
  const Vec3 from = stage().to_scene(chosen).position;
  const auto point = [this](const Vec3& metres) {
    const Vec3 units = metres / scene.metres_per_unit();
    return Json::Array{units.x, units.y, units.z};
  };
  return Json::Object{{"from", point(from)}, {"at", point(from + ahead * distance)}, {"fov", chosen.field_of_view}};
}

ObjectId Exhibit::find(std::string_view id) const {
  for (ObjectId one = 0; one < scene.id_count(); ++one)
    if (!scene[one].is_removed && short_id(scene, one) == id) return one;
  return no_id;
}

}  // namespace pfl::viewer
