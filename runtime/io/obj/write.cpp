#include <algorithm>
#include <charconv>
#include <iterator>
#include <set>

#include <fmt/format.h>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/io/gltf/geometry.h"
#include "runtime/io/gltf/maps_writer.h"
#include "runtime/io/gltf/merge_plan.h"
#include "runtime/io/gltf/primitive.h"
#include "runtime/io/gltf/references.h"
#include "runtime/io/gltf/texture_use.h"
#include "runtime/io/obj/obj.h"
#include "runtime/math/portable.h"
#include "runtime/math/transform.h"
#include "runtime/scene/assembly.h"
#include "runtime/scene/maps.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/motion.h"
#include "runtime/scene/overlay.h"

namespace pfl::obj {
namespace {

using gltf::Index;
using gltf::Mode;

/// Of the roughness and the metalness in its texture. Its factors alone are mostly 1, which would be rough metal.
Vec2 mean_finish_of(const Material& material, const Budget& budget) {
  const std::optional<TextureUse> use = details_of(material).metallic_roughness;
  const std::optional<Image8> image = use ? decode_image(use->image, budget) : std::nullopt;
  if (!image) return Vec2(1);
  Vec2 sum(0);
  for (std::size_t i = 0; i < image->samples.size(); i += 4) sum += Vec2(image->samples[i + 1], image->samples[i + 2]);
  return sum / (255 * static_cast<double>(image->size.area()));
}

/// On one line, and with nothing that starts a comment or continues the line.
std::string plain_name(std::string_view name, std::string_view fallback) {
  std::string plain(trim(name).empty() ? fallback : trim(name));
  std::ranges::replace_if(
      plain, [](char c) { return static_cast<unsigned char>(c) < 0x20 || c == '#' || c == '\\'; }, '_');
  return plain;
}

/// Several times as fast as a format string, and numbers are nearly all of a file.
template <typename Number, typename... Format>
void append_number(std::string& out, Number number, Format... format) {
  std::array<char, 32> text;
  out.append(text.data(), std::to_chars(text.data(), text.data() + text.size(), number, format...).ptr - text.data());
}

void append_line(std::string& out, std::string_view keyword, std::initializer_list<float> numbers) {
  out += keyword;
  for (const float number : numbers) append_number(out += ' ', number + 0.0F);
  out += '\n';
}

/// Without the textures that its maps replace.
Json entry_of(const Material& material) {
  Json entry = material.origin ? gltf::file_of(material.origin).entry("materials", material.origin.index) : Json();
  if (material.maps) gltf::MapsWriter::make_room(entry, material);
  return entry;
}

const Json& color_texture_of(const Json& material) {
  const Json& glossy = material["extensions"][gltf::glossiness_extension]["diffuseTexture"];
  return glossy.has("index") ? glossy : material["pbrMetallicRoughness"]["baseColorTexture"];
}

/// OBJ has one set of texture coordinates and no transform of them, so it gets those that the colour is read with.
void bake_uvs(Mesh& mesh, const Json& texture_use, const Geometry& geometry) {
  const auto* layered = dynamic_cast<const LayeredGeometry*>(&geometry);
  if (const std::size_t set = gltf::uv_set_of(texture_use); set > 0 && layered && !layered->further_uvs(set).empty())
    mesh.uvs = layered->further_uvs(set);
  if (!texture_use["extensions"].has(gltf::transform_extension)) return;
  const auto [scale, along_u, along_v, offset] = gltf::uv_transform_of(texture_use);
  for (glm::vec2& uv : mesh.uvs) uv = along_u * (uv.x * scale.x) + along_v * (uv.y * scale.y) + offset;
}

/// Whether its maps decide the one set of texture coordinates.
bool has_own_uvs(const Material& material) {
  return material.maps && (material.maps->is_atlas || material.maps->color || !material.origin);
}

class Writer {
 public:
  Writer(const Scene& scene, Merging merging, SideFiles& side_files)
      : scene_(scene), side_files_(side_files), assembler_(scene), plan_(scene, merging) {}

  void save(Warnings& warnings) {
    const std::vector<Mat4> worlds = world_transforms(scene_);
    const Mat4 to_file_units = scaling_matrix(Vec3(1 / scene_.metres_per_unit()));
    for (ObjectId id = Scene::root; id != no_id; id = scene_.next_in(Scene::root, id)) {
      note_losses(id);
      const gltf::MergePlan::Host* host = plan_.host(id);
      if ((scene_[id].model == no_id && !host) || is_embedded(scene_, id) || plan_.is_merged(id)) continue;
      start_object(id);
      write_model(id, to_file_units * worlds[id]);
      if (host)
        for (const ObjectId member : host->members) write_model(member, to_file_units * worlds[member]);
    }
    const std::string header = mtl_.empty() ? "" : fmt::format("mtllib {}\n", side_files_.add("", ".mtl", {mtl_}));
    side_files_.write_with({"# Written by PFL\n", header, obj_});
    if (!lost_.empty())
      warnings.push_back(fmt::format("{}: OBJ cannot hold the scene's {}; save as .glb to keep everything",
                                     side_files_.output().string(),
                                     list_in_words(std::vector(lost_.begin(), lost_.end()), "and")));
  }

 private:
  template <typename... Args>
  static void print(std::string& out, fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(out), format, std::forward<Args>(args)...);
  }

  void note_losses(ObjectId id) {
    const Object& object = scene_[id];
    const bool is_node = object.kind == ObjectKind::Node;
    if (id != Scene::root && object.parent != Scene::root && is_node) lost_.insert("hierarchy");
    // A class that was inferred can be inferred again.
    const auto finding = scene_.findings.find(id);
    const bool is_told = object.is_retagged || object.is_derived || (is_node && object.node == no_id) ||
                         (finding != scene_.findings.end() && finding->second.evidence == Evidence::Saved);
    if ((object.class_id != object_class && is_told) || !scene_.own_attributes(id).empty())
      lost_.insert({"classes", "attributes"});
    if (scene_.cameras.contains(id)) lost_.insert("cameras");
    if (scene_.lights.contains(id)) lost_.insert("lights");
    if (has_motion(scene_, id)) lost_.insert("animations");
    if (id != Scene::root || !scene_.document()) return;
    const Json& root = static_cast<const gltf::File&>(*scene_.document()).json;
    for (const char* key : {"animations", "skins"})
      if (root.has(key)) lost_.insert(key);
    if (root["scenes"].items().size() > 1) lost_.insert("other scenes");
    if (root.has("extensionsUsed")) lost_.insert("glTF extensions");
  }

  void start_object(ObjectId id) {
    const std::string_view model_name =
        scene_[id].model == no_id ? std::string_view() : scene_.model(scene_[id].model).name;
    print(obj_, "o {}\n", plain_name(scene_[id].name, plain_name(model_name, "object")));
    material_ = no_id;
  }

  void write_model(ObjectId id, const Mat4& world) {
    if (scene_[id].model == no_id) return;
    const Model& model = scene_.division(id) ? assembler_.assemble(id).model : scene_.model(scene_[id].model);
    const auto placed = scene_.placements.find(id);
    for (const Surface& surface : model.surfaces) {
      if (std::exchange(material_, surface.material) != surface.material)
        print(obj_, "usemtl {}\n", material_name(surface.material));
      for (const Mat4& placement : placed == scene_.placements.end() ? std::vector{Mat4(1)} : placed->second)
        write_surface(surface, world * placement);
    }
  }

  void write_surface(const Surface& surface, const Mat4& transform) {
    scene_.budget().poll();
    scene_.budget().check_room(obj_.size(), 2, side_files_.output().string());
    const Geometry& geometry = shown_by(*surface.geometry);
    const auto* source = dynamic_cast<const gltf::FileGeometry*>(&geometry);
    if (source && source->primitive().has("targets")) lost_.insert("morph targets");
    Mesh mesh;
    append_mesh(mesh, geometry.mesh(), transform);
    if (const Material& material = scene_.material(surface.material); has_own_uvs(material)) {
      for (glm::vec2& uv : mesh.uvs) uv /= material.maps->tile;
    } else if (material.origin) {
      const Json& entry = gltf::file_of(material.origin).entry("materials", material.origin.index);
      bake_uvs(mesh, color_texture_of(entry), geometry);
    }
    write_vertices(mesh);

    for (const Triangle& triangle : mesh.triangles) {
      obj_ += 'f';
      for (const Index corner : triangle) {
        append_number(obj_ += ' ', next_position_ + corner);
        if (!mesh.uvs.empty()) append_number(obj_ += '/', next_uv_ + corner);
        if (!mesh.normals.empty()) append_number(obj_ += mesh.uvs.empty() ? "//" : "/", next_normal_ + corner);
      }
      obj_ += '\n';
    }
    if (source && gltf::mode_of(source->primitive()) < Mode::Triangles) {
      write_points_or_lines(gltf::mode_of(source->primitive()),
                            gltf::PrimitiveReader(source->file(), source->primitive()).indices());
    } else if (mesh.triangles.empty()) {
      for (std::size_t i = 0; i < mesh.positions.size(); ++i) print(obj_, "p {}\n", next_position_ + i);
    }
    next_position_ += mesh.positions.size();
    next_uv_ += mesh.uvs.size();
    next_normal_ += mesh.normals.size();
  }

  void write_vertices(const Mesh& mesh) {
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
      const Vec3 position = mesh.positions[i] + 0.0;
      if (!is_finite(position)) fail("{}: a vertex has a position that is not finite", side_files_.output().string());
      // Nine digits hold all of a 32-bit float, and twelve hold a survey coordinate to a hundredth of a millimetre.
      obj_ += 'v';
      for (int axis = 0; axis < 3; ++axis)
        append_number(obj_ += ' ', position[axis], std::chars_format::general, glm::length(position) < 1e4 ? 9 : 12);
      for (int channel = 0; channel < 3 && !mesh.colors.empty(); ++channel)
        print(obj_, " {:.6g}", portable::linear_to_srgb(std::clamp(mesh.colors[i][channel], 0.0F, 1.0F)));
      obj_ += '\n';
    }
    for (const glm::vec2& uv : mesh.uvs) {
      if (!is_finite(Vec3(uv, 0))) fail("{}: a texture coordinate is too large", side_files_.output().string());
      append_line(obj_, "vt", {uv.x, 1 - uv.y});
    }
    for (const glm::vec3& normal : mesh.normals) append_line(obj_, "vn", {normal.x, normal.y, normal.z});
  }

  void write_points_or_lines(Mode mode, std::vector<Index> order) {
    if (mode == Mode::LineLoop && !order.empty()) order.push_back(order[0]);
    for (std::size_t i = 0; i < order.size(); i += mode == Mode::Lines ? 2 : 1) {
      if (mode == Mode::Points) {
        print(obj_, "p {}\n", next_position_ + order[i]);
      } else if (i + 1 < order.size()) {
        print(obj_, "l {} {}\n", next_position_ + order[i], next_position_ + order[i + 1]);
      }
    }
  }

  const std::string& material_name(MaterialId id) {
    std::string& name = material_names_[id];
    if (!name.empty()) return name;
    const Material& material = scene_.material(id);
    std::string base = plain_name(material.name, "material");
    std::ranges::replace(base, ' ', '_');
    for (name = base; !taken_names_.insert(name).second;) name = fmt::format("{}_{}", name, id);

    const Vec2 finish = Vec2(material.roughness, material.metallic) * mean_finish_of(material, scene_.budget());
    const double smoothness = 1 - std::clamp(finish.x, 0.0, 1.0);
    print(mtl_, "newmtl {}\nKd {:.7g} {:.7g} {:.7g}\nd {:.7g}\n", name, material.color.r, material.color.g,
          material.color.b, material.color.a);
    print(mtl_, "Ke {:.7g} {:.7g} {:.7g}\n", material.emissive.r, material.emissive.g, material.emissive.b);
    print(mtl_, "Ns {:.7g}\nPr {:.7g}\nPm {:.7g}\n", 1000 * smoothness * smoothness, finish.x, finish.y);
    if (has_own_uvs(material)) {
      write_own_maps(material);
    } else if (material.origin) {
      write_maps(gltf::file_of(material.origin),
                 gltf::file_of(material.origin).entry("materials", material.origin.index));
      if (material.maps) lost_.insert("further textures");
    }
    if (material.maps && !material.maps->variants.empty()) lost_.insert("variants");
    mtl_ += '\n';
    return name;
  }

  void write_own_maps(const Material& material) {
    const Maps& maps = *material.maps;
    const auto put = [&](std::string_view keyword, const std::shared_ptr<const StoredImage>& image) {
      if (image)
        print(mtl_, "{} {}\n", keyword, side_files_.add_image(plain_name(image->name, "image") + ".png", image->bytes));
    };
    put("map_Kd", maps.color);
    if (details_of(material).alpha_mode != AlphaMode::Opaque) put("map_d", maps.color);
    put("map_Ke", maps.emissive);
    put("map_Bump -bm 1", maps.normal);
    if (maps.metallic_roughness || maps.occlusion) lost_.insert("further textures");
    gltf::visit_texture_uses(entry_of(material), [&](const Json&) { lost_.insert("further textures"); });
  }

  void write_maps(const gltf::File& file, const Json& material) {
    gltf::visit_texture_uses(material, [&](const Json& use) {
      const bool is_color = &use == &color_texture_of(material);
      const std::string_view keyword = is_color                               ? "map_Kd"
                                       : &use == &material["emissiveTexture"] ? "map_Ke"
                                       : &use == &material["normalTexture"]   ? "map_Bump -bm 1"
                                                                              : "";
      const Json& texture = file.entry("textures", use.size("index"));
      const Index image =
          gltf::index_in(texture.has("source") ? texture : texture["extensions"][gltf::webp_extension], "source");
      if (keyword.empty() || image == no_id) {
        lost_.insert("further textures");
        return;
      }
      const std::string& file_name = file.images[image].file_name;
      const std::string_view label = file.entry("images", image).text("name", "image");
      const std::string name =
          side_files_.add_image(file_name.empty() ? plain_name(label, "image") : file_name, file.images[image].bytes);
      print(mtl_, "{} {}\n", keyword, name);
      if (is_color && material.text("alphaMode", "OPAQUE") != "OPAQUE") print(mtl_, "map_d {}\n", name);
    });
  }

  const Scene& scene_;
  SideFiles& side_files_;
  Assembler assembler_;
  const gltf::MergePlan plan_;
  std::string obj_, mtl_;
  /// The last that the current object has named.
  MaterialId material_ = no_id;
  std::size_t next_position_ = 1, next_uv_ = 1, next_normal_ = 1;
  std::map<MaterialId, std::string> material_names_;
  std::set<std::string> taken_names_, lost_;
};

}  // namespace

void save(const Scene& scene, Merging merging, SideFiles& side_files, Warnings& warnings) {
  Writer(scene, merging, side_files).save(warnings);
}

}  // namespace pfl::obj
