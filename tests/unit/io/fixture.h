// Small scene files for the tests, and a folder to load and save them in.
#pragma once

#include <cstring>
#include <initializer_list>
#include <string>

#include <catch2/catch.hpp>

#include "runtime/base/error.h"
#include "runtime/io/json_tree.h"
#include "runtime/io/scene_file.h"
#include "runtime/io/uri.h"
#include "runtime/scene/measures.h"
#include "tests/unit/scratch_folder.h"

namespace pfl::test {

template <typename T>
std::string bytes_of(std::initializer_list<T> numbers) {
  std::string bytes(numbers.size() * sizeof(T), '\0');
  std::memcpy(bytes.data(), numbers.begin(), bytes.size());
  return bytes;
}

/// Nothing here decodes an image, so its signature is enough.
inline std::string png(std::string_view content) { return "\x89PNG\r\n\x1a\n" + std::string(content); }

inline Json json(std::string_view text) { return Json::parse(text, "test"); }

/// A right triangle with sides of 1 in the xy plane, and its indices.
inline std::string triangle_bytes() {
  return bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}) + bytes_of<std::uint16_t>({0, 1, 2, 0});
}

/// One node that shows that triangle. The members of `changes` replace those of the file.
inline Json triangle_file(std::string_view changes = "{}") {
  Json file = json(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "a", "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                  {"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 6}]})");
  file.edit("buffers").push(Json::Object{{"byteLength", 44}, {"uri", encode_data_uri("", triangle_bytes())}});
  const Json parsed = json(changes);
  for (const auto& [key, value] : parsed.members()) file.set(key, value);
  return file;
}

/// Appends a buffer and a view of all of it.
inline std::uint32_t add_view(Json& file, std::string_view bytes) {
  const auto buffer =
      file.edit("buffers").push(Json::Object{{"byteLength", bytes.size()}, {"uri", encode_data_uri("", bytes)}});
  return file.edit("bufferViews").push(Json::Object{{"buffer", buffer}, {"byteLength", bytes.size()}});
}

inline std::uint32_t add_accessor(Json& file, std::string_view bytes, std::string_view accessor) {
  Json entry = json(accessor);
  entry.set("bufferView", add_view(file, bytes));
  return file.edit("accessors").push(entry);
}

inline Json& first(Json& holder, std::string_view array) { return holder.edit(array).items()[0]; }

inline ObjectId named(const Scene& scene, std::string_view name) {
  for (ObjectId id = Scene::root; id != no_id; id = scene.next_in(Scene::root, id))
    if (scene[id].name == name) return id;
  throw std::runtime_error("no object is named " + std::string(name));
}

inline const Surface& surface_of(const Scene& scene, std::string_view name) {
  return scene.model(scene[named(scene, name)].model).surfaces.at(0);
}

inline const Mesh& mesh_of(const Scene& scene, std::string_view name) {
  return surface_of(scene, name).geometry->mesh();
}

inline bool is_near(const Vec3& a, const Vec3& b) { return glm::length(a - b) < 1e-5; }

inline bool is_near(const Mat4& a, const Mat4& b) {
  return is_near(a[0], b[0]) && is_near(a[1], b[1]) && is_near(a[2], b[2]) && is_near(a[3], b[3]);
}

struct Workshop {
  Scene open(std::string_view name, double metres_per_unit = 1) {
    return load_scene(disk_files(), folder / name, budget, {metres_per_unit}, warnings);
  }
  Scene load(const Json& file, std::string_view name = "in.gltf") {
    folder.write(name, file.to_text());
    return open(name);
  }
  void save(const Scene& scene, std::string_view name, bool prune = false) {
    save_scene(scene, disk_files(), folder / name, {prune}, warnings);
  }
  std::string read(std::string_view name) const { return disk_files().read(folder / name, budget); }
  /// Leaves the file as `out.gltf`.
  Json saved(const Scene& scene, bool prune = false) {
    save(scene, "out.gltf", prune);
    return json(read("out.gltf"));
  }
  Scene reloaded(const Scene& scene) {
    save(scene, "again.glb");
    return open("again.glb");
  }

  ScratchFolder folder;
  Budget budget;
  Warnings warnings;
};

}  // namespace pfl::test
