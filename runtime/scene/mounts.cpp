#include "runtime/scene/mounts.h"

namespace pfl {
namespace {

constexpr std::string_view mount_attribute = "std.Object.mount";
constexpr std::string_view hanging = "hanging";

}  // namespace

std::optional<Mount> mount_of(const Scene& scene, ObjectId id) {
  for (const auto& [attribute, value] : scene.own_attributes(id))
    if (const auto* name = value.as<std::string>();
        name && scene.vocabulary().attribute_name(attribute) == mount_attribute)
      return *name == hanging ? Mount::Hanging : Mount::Standing;
  return std::nullopt;
}

void set_mount(Scene& scene, ObjectId id, Mount mount) {
  scene.set_attribute(id, scene.vocabulary().attribute_named(mount_attribute),
                      {std::string(mount == Mount::Hanging ? hanging : "standing")});
}

}  // namespace pfl
