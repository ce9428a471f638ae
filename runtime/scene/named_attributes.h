// The attributes that the runtime itself keeps on objects, by their saved names.
#pragma once

#include "runtime/scene/scene.h"

namespace pfl {

/// Null unless the object itself sets it.
inline const Datum* own_attribute(const Scene& scene, ObjectId id, std::string_view name) {
  for (const auto& [attribute, value] : scene.own_attributes(id))
    if (scene.vocabulary().attribute_name(attribute) == name) return &value;
  return nullptr;
}

/// Also null if it is of another type.
template <typename T>
const T* own_attribute_as(const Scene& scene, ObjectId id, std::string_view name) {
  const Datum* value = own_attribute(scene, id, name);
  return value ? value->as<T>() : nullptr;
}

inline void set_named_attribute(Scene& scene, ObjectId id, std::string_view name, Datum value) {
  scene.set_attribute(id, scene.vocabulary().attribute_named(name), std::move(value));
}

}  // namespace pfl
