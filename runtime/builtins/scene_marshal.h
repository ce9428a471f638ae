// Objects, classes, shapes and materials in the signatures of builtins.
#pragma once

#include <algorithm>

#include "runtime/builtins/binding.h"
#include "runtime/builtins/run_context.h"

namespace pfl {

/// An `Object` that may have been removed.
struct Handle {
  ObjectId id;
};

template <>
struct Marshal<Handle> {
  static constexpr bool needs_run = true;
  static const Type* type(TypeTable& types) { return types.any_object(); }
  static Handle read(Context&, const Type*, const Slot* slots) { return {static_cast<ObjectId>(slots->integer)}; }
  static void write(Context&, const Type*, Slot* slots, Handle handle) { slots->integer = handle.id; }
};

inline std::optional<Handle> handle_of(ObjectId id) { return id == no_id ? std::nullopt : std::optional(Handle{id}); }

inline std::vector<Handle> handles_of(const std::vector<ObjectId>& ids) {
  std::vector<Handle> handles(ids.size());
  std::ranges::transform(ids, handles.begin(), [](ObjectId id) { return Handle{id}; });
  return handles;
}

/// Of handles or targets.
template <typename Reference>
std::vector<ObjectId> ids_of(const std::vector<Reference>& objects) {
  std::vector<ObjectId> ids(objects.size());
  std::ranges::transform(objects, ids.begin(), &Reference::id);
  return ids;
}

/// An `Object` that is in the scene: a removed one is refused.
struct Target {
  Scene& scene;
  ObjectId id;

  const Object* operator->() const { return &scene[id]; }
};

template <>
struct Marshal<Target> : Marshal<Handle> {
  static Target read(Context& context, const Type*, const Slot* slots) {
    const Target target{static_cast<RunContext&>(context).scene, static_cast<ObjectId>(slots->integer)};
    if (target->is_removed)
      throw Error(fmt::format("{} has been removed from the scene", context.describe_object(target.id)),
                  "`is_removed` tells whether an object is still there");
    return target;
  }
};

/// A `Class<T>`.
struct ClassValue {
  const ClassInfo& info;
};

template <>
struct Marshal<ClassValue> {
  static const Type* type(TypeTable& types) { return types.class_value(Marshal<Any<>>::type(types)); }
  static ClassValue read(Context& context, const Type*, const Slot* slots) {
    return {context.tables().all_types->classes()[static_cast<std::size_t>(slots->integer)]};
  }
};

/// A `Class` of any kind.
struct AnyClass : ClassValue {};

template <>
struct Marshal<AnyClass> {
  static const Type* type(TypeTable& types) { return types.class_value(types.any_object()); }
  static AnyClass read(Context& context, const Type* type, const Slot* slots) {
    return {Marshal<ClassValue>::read(context, type, slots)};
  }
};

/// An object whose type is that `T`.
struct Instance : Handle {};

template <>
struct Marshal<Instance> : Marshal<Handle> {
  static const Type* type(TypeTable& types) { return Marshal<Any<>>::type(types); }
};

using Shape = std::shared_ptr<const Geometry>;

template <>
struct OpaqueContent<Geometry> {
  static constexpr const char* name = "Shape";
  static std::size_t byte_size(const Geometry& geometry) { return geometry.mesh().byte_size(); }
};

using Asset = std::shared_ptr<const Scene>;

template <>
struct OpaqueContent<Scene> {
  static constexpr const char* name = "Asset";
  /// A scene charges the budget itself.
  static std::size_t byte_size(const Scene&) { return 0; }
};

/// The language's `Material`.
struct MaterialValue {
  std::string name;
  Color color;
  double metallic, roughness;
  Color emissive;
  bool double_sided;
  /// The material of the scene that it was read from, which has the textures.
  Int source;
};

template <>
struct Record<MaterialValue> {
  using M = MaterialValue;
  static constexpr const char* name = "Material";
  static constexpr std::tuple members{Member{"name", &M::name},         Member{"color", &M::color},
                                      Member{"metallic", &M::metallic}, Member{"roughness", &M::roughness},
                                      Member{"emissive", &M::emissive}, Member{"double_sided", &M::double_sided},
                                      Member{"$source", &M::source}};
};

/// Whether an object's type is `Object`, which says nothing about it.
inline bool is_any_object(const Type* type) {
  return std::ranges::any_of(type->classes, [](const ClassInfo* info) { return !info->parent; });
}

Material material_of(const Scene& scene, const MaterialValue& value);
inline MaterialId intern_material(Scene& scene, const MaterialValue& value) {
  return scene.intern(material_of(scene, value));
}
/// Throws if a point is too far out to be saved.
Shape shape_of(Mesh mesh);
/// Adds an object with no model. Without a name it takes its class's.
Instance add_object(RunContext& run, Target parent, const ClassInfo& info, std::optional<std::string_view> name,
                    const std::optional<Vec3>& at);

}  // namespace pfl
