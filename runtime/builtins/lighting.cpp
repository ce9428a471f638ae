// Cameras and lights, as values that an object carries. stdlib/prelude/lighting.pfl adds such objects.
#include <cmath>

#include "runtime/base/text.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"

namespace pfl {

template <>
struct Enumeration<Light::Kind> {
  static constexpr const char* name = "LightKind";
  static constexpr std::array cases{"Sun", "Point", "Spot"};
};

template <>
struct Record<Camera> {
  static constexpr const char* name = "Camera";
  static constexpr std::tuple members{Member{"field_of_view", &Camera::field_of_view}, Member{"near", &Camera::near},
                                      Member{"far", &Camera::far}};
};

template <>
struct Record<Light> {
  static constexpr const char* name = "Light";
  static constexpr std::tuple members{Member{"kind", &Light::kind},
                                      Member{"color", &Light::color},
                                      Member{"intensity", &Light::intensity},
                                      Member{"range", &Light::range},
                                      Member{"inner_angle", &Light::inner_angle},
                                      Member{"outer_angle", &Light::outer_angle}};
};

namespace {

void require(bool is_sound, std::string_view field, double value, std::string_view rule) {
  if (!is_sound || !std::isfinite(value)) fail("`{}` must be {}, but is {}", field, rule, format_float(value));
}

void check(const Camera& camera) {
  require(camera.field_of_view > 0 && camera.field_of_view < 180, "field_of_view", camera.field_of_view,
          "between 0 and 180");
  require(camera.near > 0, "near", camera.near, "above 0");
  if (camera.far) require(*camera.far > camera.near, "far", *camera.far, "beyond `near`");
}

void check(const Light& light) {
  for (const double channel : {light.color.r, light.color.g, light.color.b})
    require(channel >= 0 && channel <= 1, "color", channel, "from 0 to 1 in each channel");
  require(light.intensity >= 0, "intensity", light.intensity, "at least 0");
  if (light.range) require(*light.range > 0, "range", *light.range, "above 0");
  if (light.kind != Light::Kind::Spot) return;
  require(light.outer_angle > 0 && light.outer_angle <= 90, "outer_angle", light.outer_angle, "above 0 and at most 90");
  require(light.inner_angle >= 0 && light.inner_angle < light.outer_angle, "inner_angle", light.inner_angle,
          "from 0 to below `outer_angle`");
}

template <typename T>
std::optional<T> carried(const std::map<ObjectId, T>& all, ObjectId id) {
  const auto found = all.find(id);
  return found == all.end() ? std::nullopt : std::optional(found->second);
}

template <typename T>
void set_carried(std::map<ObjectId, T>& all, ObjectId id, std::optional<T> value) {
  if (!value) {
    all.erase(id);
    return;
  }
  if (id == Scene::root)
    throw Error("the scene as a whole cannot carry a camera or a light", "use `add_camera` or `add_light`");
  check(*value);
  value->origin = all[id].origin;
  all[id] = *value;
}

}  // namespace

void add_lighting(Registry& registry) {
  registry.start_topic("Lighting");
  registry.add_type<Camera>("Camera");
  registry.add_type<Light>("Light");
  registry.add_type<Light::Kind>("LightKind");
  registry.add(
      {"Camera(field_of_view = 40, near = 0.1, far = none)", "A perspective camera. The field of view is vertical.",
       "Camera(60).field_of_view", "60"},
      [](double field_of_view, double near, std::optional<double> far) { return Camera{field_of_view, near, far}; });
  registry.add({"Light(kind, intensity, color = none, range = none, inner_angle = 0, outer_angle = 45)",
                "A `LightKind.Sun` in lux, or a `Point` or `Spot` in candela. A spot's angles are from its axis.",
                "Light(LightKind.Spot, 200).outer_angle", "45"},
               [](Light::Kind kind, double intensity, std::optional<Color> color, std::optional<double> range,
                  double inner_angle, double outer_angle) {
                 return Light{kind, color.value_or(Color{1, 1, 1}), intensity, range, inner_angle, outer_angle};
               });
  registry.add({".camera(object)", "The camera that it carries.", "scene.camera", "none"},
               [](Target object) { return carried(object.scene.cameras, object.id); });
  registry.add({".camera=(object, camera)"}, [](RunContext& run, Target object, const std::optional<Camera>& camera) {
    if (run.director.allows(Change::Paint, object.id)) set_carried(object.scene.cameras, object.id, camera);
  });
  registry.add({".light(object)", "The light that it carries.", "scene.light", "none"},
               [](Target object) { return carried(object.scene.lights, object.id); });
  registry.add({".light=(object, light)"}, [](RunContext& run, Target object, const std::optional<Light>& light) {
    if (run.director.allows(Change::Paint, object.id)) set_carried(object.scene.lights, object.id, light);
  });
  registry.needing(Insight::Scale, {".camera", ".camera=", ".light", ".light="});
}

}  // namespace pfl
