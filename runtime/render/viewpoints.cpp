#include "runtime/render/viewpoints.h"

#include "runtime/base/error.h"
#include "runtime/base/overloaded.h"
#include "runtime/base/parallel.h"
#include "runtime/base/text.h"
#include "runtime/math/transform.h"
#include "runtime/render/lens.h"

namespace pfl::rendering {
namespace {

constexpr double outside_field = 30, placed_field = 45, inside_field = 56;
/// Of the picture's width or height, whichever is tighter.
constexpr double filled_share = 0.9;

/// About this many rays, in the shape of the picture.
ImageSize ray_grid(ImageSize picture, double count) {
  const double aspect = std::clamp(static_cast<double>(picture.width) / static_cast<double>(picture.height), 0.1, 10.0);
  return {static_cast<std::size_t>(std::sqrt(count * aspect)), static_cast<std::size_t>(std::sqrt(count / aspect))};
}

/// The nearest place from which the whole subject shows.
Viewpoint frame(const Stage& stage, const Bearing& bearing, double field_of_view, ImageSize size) {
  const Vec3 back = direction_of(bearing);
  const Vec3 right = direction_of({bearing.azimuth + 90, 0});
  const Mat3 axes(right, glm::cross(back, right), back);
  const Vec2 slopes = Vec2(static_cast<double>(size.width) / static_cast<double>(size.height), 1) * filled_share *
                      portable::tan(field_of_view / 2);
  // Each side of the view is a plane, pushed in until it touches a point.
  Vec2 high(-std::numeric_limits<double>::infinity());
  Vec2 low = -high;
  double front = high.x;
  for (const Vec3& point : stage.subject().outline) {
    const Vec3 seen = point * axes;
    high = glm::max(high, Vec2(seen) + slopes * seen.z);
    low = glm::min(low, Vec2(seen) - slopes * seen.z);
    front = std::max(front, seen.z);
  }
  const Vec2 distances = (high - low) / (2.0 * slopes);
  return {axes * Vec3((high + low) / 2.0, std::max({distances.x, distances.y, front + 0.1})), axes, field_of_view};
}

Viewpoint best_outside(const Stage& stage, double field_of_view, ImageSize size) {
  struct Side {
    double azimuth, favour;
  };
  // glTF's front is +z, and a view from there wins unless another shows clearly more.
  constexpr std::array<Side, 8> sides = {
      {{35, 1}, {-35, 0.97}, {55, 0.93}, {-55, 0.91}, {125, 0.85}, {-125, 0.84}, {145, 0.85}, {-145, 0.84}}};
  const Vec3 extent = stage.subject().bounds.size();
  const double flatness = 1 - std::min(extent.y / std::max({extent.x, extent.z, 1e-9}), 1.0);
  const double elevation = 16 + 18 * flatness;

  std::array<Viewpoint, 2 * sides.size()> candidates;
  std::array<double, candidates.size()> scores{};
  parallel_for(stage.budget(), candidates.size(), [&](std::size_t i) {
    const auto [azimuth, favour] = sides[i % sides.size()];
    const bool is_high = i >= sides.size();
    candidates[i] = frame(stage, {azimuth, elevation + (is_high ? 20 : 0)}, field_of_view, size);
    scores[i] = judge(stage, candidates[i], ray_grid(size, 6000)).detail * favour * (is_high ? 0.75 : 1);
  });
  return candidates[std::ranges::max_element(scores) - scores.begin()];
}

Viewpoint automatic(const Stage& stage, const RenderSettings& settings) {
  const Viewpoint outside = best_outside(stage, settings.field_of_view.value_or(outside_field), settings.size);
  // Classes are known for some passes and not for others, and all must get the same view.
  const std::vector<Interior> interiors = find_interiors(stage, settings.field_of_view.value_or(inside_field),
                                                         ray_grid(settings.size, 400), false, settings.is_fast);
  if (interiors.empty() || interiors[0].enclosure < 0.7) return outside;
  // A house has an outside worth seeing. A room that was made to be seen from within has next to none, or only the
  // backs of its walls.
  const ImageSize rays = ray_grid(settings.size, 6000);
  const Showing within = judge(stage, interiors[0].viewpoint, rays);
  const Showing without = judge(stage, outside, rays);
  const auto worth = [](const Showing& showing) { return showing.detail * (1.1 - showing.backs); };
  return worth(within) > 2 * worth(without) ? interiors[0].viewpoint : outside;
}

Viewpoint inside(const Stage& stage, const RenderSettings& settings, std::size_t rank) {
  const std::vector<Interior> interiors = find_interiors(stage, settings.field_of_view.value_or(inside_field),
                                                         ray_grid(settings.size, 400), true, settings.is_fast);
  if (interiors.empty()) throw Error("the scene has no room to stand in", "place the camera with --from and --at");
  if (rank >= interiors.size()) fail("the scene has only {} inside", counted(interiors.size(), "viewpoint"));
  return interiors[rank].viewpoint;
}

Viewpoint placed(const Stage& stage, const PlacedView& view, double field_of_view) {
  const Vec3 from = stage.from_scene(view.from);
  const Vec3 ahead = (view.at ? stage.from_scene(*view.at) : Vec3(0)) - from;
  if (!(glm::length(ahead) > 0)) fail("the camera stands at the point that it should look at");
  return {from, aiming_rotation(ahead), field_of_view};
}

Viewpoint of_camera(const Stage& stage, ObjectId id, std::optional<double> field_of_view) {
  const Camera& camera = stage.scene().cameras.at(id);
  const Mat4 world = stage.scene().world_transform(id);
  const Vec3 back = glm::normalize(Vec3(world[2]));
  const Vec3 right = glm::normalize(glm::cross(Vec3(world[1]), back));
  const Viewpoint viewpoint{.position = world[3],
                            .axes = Mat3(right, glm::cross(back, right), back),
                            .field_of_view = field_of_view.value_or(camera.field_of_view),
                            .orthographic_height = field_of_view ? std::nullopt : orthographic_height(camera),
                            .near = std::max(camera.near, 0.0),
                            .far = camera.far.value_or(std::numeric_limits<double>::infinity())};
  const std::string name = printable(stage.scene()[id].name);
  if (!is_finite(right)) fail("the camera `{}` is scaled to nothing", name);
  if (!(viewpoint.field_of_view > 0) || viewpoint.field_of_view >= 180)
    fail("the field of view of the camera `{}` is not between 0 and 180 degrees", name);
  return stage.from_scene(viewpoint);
}

}  // namespace

Showing judge(const Stage& stage, const Viewpoint& viewpoint, ImageSize rays) {
  const Lens lens(viewpoint, rays);
  Showing showing;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> faces;
  for (std::size_t pixel = 0; pixel < rays.area(); ++pixel) {
    const Ray ray = lens.ray(pixel % rays.width, pixel / rays.width);
    const std::optional<RayHit> hit = stage.see(ray, 0.01F);
    showing.distances.push_back(hit ? static_cast<float>(hit->distance) : std::numeric_limits<float>::infinity());
    if (!hit || stage.pieces()[hit->placement].is_backdrop) continue;
    faces.emplace_back(hit->placement, hit->triangle);
    showing.backs += stage.facing(*hit, ray.direction) < 0 ? 1 : 0;
  }
  showing.backs /= static_cast<double>(std::max<std::size_t>(faces.size(), 1));
  std::ranges::sort(faces);
  for (auto run = faces.begin(); run != faces.end();) {
    const auto end = std::upper_bound(run, faces.end(), *run);
    showing.detail += std::sqrt(static_cast<double>(end - run) / static_cast<double>(rays.area()));
    run = end;
  }
  return showing;
}

Viewpoint choose_viewpoint(const Stage& stage, const RenderSettings& settings) {
  const std::optional<double>& field = settings.field_of_view;
  const Viewpoint viewpoint = std::visit(
      Overloaded{[&](const AutomaticView&) { return automatic(stage, settings); },
                 [&](const OutsideView& view) {
                   return view.bearing ? frame(stage, *view.bearing, field.value_or(outside_field), settings.size)
                                       : best_outside(stage, field.value_or(outside_field), settings.size);
                 },
                 [&](const InsideView& view) { return inside(stage, settings, view.rank); },
                 [&](const PlacedView& view) { return placed(stage, view, field.value_or(placed_field)); },
                 [&](const CameraView& view) { return of_camera(stage, view.camera, field); }},
      settings.view);
  if (!(glm::length(viewpoint.position) + viewpoint.orthographic_height.value_or(0) < 1e7))
    fail("the camera is too far from the scene to see it");
  return viewpoint;
}

}  // namespace pfl::rendering
