#include "runtime/scene/mounts.h"

#include "runtime/scene/named_attributes.h"

namespace pfl {
namespace {

constexpr std::string_view mount_attribute = "std.Object.mount";
constexpr std::string_view hanging = "hanging";

}  // namespace

std::optional<Mount> mount_of(const Scene& scene, ObjectId id) {
  const auto* name = own_attribute_as<std::string>(scene, id, mount_attribute);
  if (!name) return std::nullopt;
  return *name == hanging ? Mount::Hanging : Mount::Standing;
}

void set_mount(Scene& scene, ObjectId id, Mount mount) {
  set_named_attribute(scene, id, mount_attribute, {std::string(mount == Mount::Hanging ? hanging : "standing")});
}

}  // namespace pfl
