#include "runtime/io/gltf/check.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/io/context.h"
#include "runtime/io/gltf/accessors.h"
#include "runtime/io/gltf/references.h"
#include "runtime/io/gltf/tags.h"
#include "runtime/io/gltf/texture_use.h"

namespace pfl::gltf {
namespace {

template <typename Check>
void check_each(std::span<const Json> items, std::string_view name, const Check& check) {
  for (std::size_t i = 0; i < items.size(); ++i) within(name, i, [&] { check(items[i]); });
}

void check_version(const Json& root) {
  if (!root["asset"].is_object()) fail("this is not a glTF file: it has no `asset`");
  const std::string_view version = within("asset", [&] { return root["asset"].text("version"); });
  const std::string_view needed = root["asset"].text("minVersion", "2.0");
  if (!version.starts_with("2.") || needed != "2.0")
    throw Error(
        fmt::format("this is glTF version {}, and only 2.0 is read", printable(needed == "2.0" ? version : needed)),
        "export it again as glTF 2.0");
}

void check_animation(const Json& animation) {
  check_each(animation.list("channels"), "channels", [&](const Json& channel) {
    if (channel.size("sampler") >= animation.list("samplers").size())
      fail("it names samplers[{}], which does not exist", channel.size("sampler"));
  });
}

void check_material(const Json& material) {
  static constexpr std::size_t most_uv_sets = 32;
  visit_texture_uses(material, [](const Json& use) {
    uv_transform_of(use);
    if (uv_set_of(use) >= most_uv_sets) fail("`texCoord` must be below {}", most_uv_sets);
  });
}

/// Checks the accessors of one set of vertices, which must all be of one length.
class VertexCount {
 public:
  explicit VertexCount(const File& file) : file_(file) {}

  void add(const Json& attributes) {
    for (const auto& [name, accessor] : attributes.members()) {
      const Layout layout(file_.entry("accessors", *accessor.as_size()));
      if (count_ && *count_ != layout.count)
        fail("`{}` has {} elements, but the attributes before it have {}", printable(name), layout.count, *count_);
      count_ = layout.count;
      const bool is_3d = name == "POSITION" || name == "NORMAL" || name == "TRANSLATION" || name == "SCALE";
      const bool is_4d = name == "ROTATION" || name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_");
      const std::size_t width = is_3d ? 3 : is_4d ? 4 : name.starts_with("TEXCOORD_") ? 2 : layout.width();
      if (layout.width() != width) fail("`{}` must be of type VEC{}", printable(name), width);
    }
  }
  std::size_t get() const { return count_.value_or(0); }

 private:
  const File& file_;
  std::optional<std::size_t> count_;
};

/// `needed` remembers, for each accessor of indices, how many vertices it needs.
void check_primitive(const File& file, const Json& primitive, std::map<std::size_t, std::size_t>& needed) {
  constexpr std::size_t last_mode = 6;
  if (primitive.size("mode", 0) > last_mode) fail("{} is no `mode`", primitive.size("mode"));
  if (!primitive.has("attributes")) fail("`attributes` is missing");
  VertexCount vertices(file);
  vertices.add(primitive["attributes"]);
  for (const Json& target : primitive["targets"].items()) vertices.add(target);
  if (const Json& packed = primitive["extensions"][draco_extension]; !packed.is_null()) packed.size("bufferView");
  if (!primitive.has("indices")) return;

  const std::size_t accessor = primitive.size("indices");
  if (!Layout(file.entry("accessors", accessor)).holds_indices()) fail("`indices` must be unsigned whole numbers");
  if (primitive["extensions"].has(draco_extension)) return;
  if (!needed.contains(accessor)) {
    file.budget->poll();
    const std::vector<double> indices = read_accessor(file, accessor).numbers;
    needed[accessor] = indices.empty() ? 0 : static_cast<std::size_t>(std::ranges::max(indices)) + 1;
  }
  if (needed[accessor] > vertices.get())
    fail("the vertex index {} is out of range: there are {} vertices", needed[accessor] - 1, vertices.get());
}

void check_skin(const File& file, const Json& skin) {
  if (skin["joints"].items().empty()) fail("it has no joints");
  if (!skin.has("inverseBindMatrices")) return;
  const Layout layout(file.entry("accessors", skin.size("inverseBindMatrices")));
  if (layout.width() != 16 || layout.count < skin["joints"].items().size())
    fail("`inverseBindMatrices` must hold a MAT4 for each joint");
}

}  // namespace

void check_structure(const File& file) {
  const Json& root = file.json;
  check_version(root);
  check_tag_version(root);
  root.object("extensions").object(lights_extension);
  for (const std::string_view key : {"extensionsUsed", "extensionsRequired"})
    for (const Json& name : root.list(key))
      if (!name.as<std::string>()) fail("`{}` must hold only strings", key);

  std::array<std::size_t, kind_count> counts{};
  for (const Kind kind : all_kinds)
    counts[static_cast<std::size_t>(kind)] = array_holder(root, kind).list(array_name(kind)).size();
  counts[static_cast<std::size_t>(Kind::Node)] = file.nodes.size();
  const auto check_index = [&](const Json& value, Kind kind) {
    const auto index = value.as_size();
    if (!index) fail("{} is no index into `{}`", printable(first_bytes(value.to_text(), 40)), array_name(kind));
    if (*index >= counts[static_cast<std::size_t>(kind)])
      fail("it names {}[{}], which does not exist", array_name(kind), *index);
  };

  if (root.has("scene")) within("scene", [&] { check_index(root["scene"], Kind::Scene); });
  for (const Kind kind : all_kinds) {
    check_each(entries(root, kind), array_name(kind), [&](const Json& entry) {
      if (!entry.is_object()) fail("it must be an object");
      entry.text("name", "");
      entry.object("extensions");
      visit_references(entry, kind, check_index);
    });
  }
  for (std::size_t i = 0; i < file.nodes.size(); ++i) {
    within("nodes", i, [&] {
      const Node& node = file.nodes[i];
      if (node.mesh != no_id) check_index(node.mesh, Kind::Mesh);
      if (node.other_members) visit_references(node.others(), Kind::Node, check_index);
    });
  }
  check_each(root["animations"].items(), "animations", check_animation);
  check_each(root["materials"].items(), "materials", check_material);
}

void check_data(const File& file) {
  const auto check_all = [&](std::string_view name, const auto& check) {
    check_each(file.json[name].items(), name, [&](const Json& entry) { check(file, entry); });
  };
  check_all("bufferViews", check_view);
  check_all("accessors", check_accessor);
  check_all("skins", check_skin);
  std::map<std::size_t, std::size_t> needed;
  check_each(file.json["meshes"].items(), "meshes", [&](const Json& mesh) {
    mesh.numbers("weights");
    check_each(mesh["primitives"].items(), "primitives",
               [&](const Json& primitive) { check_primitive(file, primitive, needed); });
  });
  for (const Index i : file.nodes_with_others) {
    within("nodes", i, [&] {
      file.nodes[i].others().numbers("weights");
      VertexCount(file).add(file.nodes[i].others()["extensions"][instancing_extension]["attributes"]);
    });
  }
}

}  // namespace pfl::gltf
