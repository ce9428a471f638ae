#include "runtime/derive/lsystem/turtle_canvas.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/geometry/triangulate.h"
#include "runtime/math/directions.h"
#include "runtime/scene/line_geometry.h"

namespace pfl::turtle {
namespace {

/// Each copy of a shared mesh is an object and a draw call, which costs more than merging a small one.
constexpr std::size_t least_shared_triangles = 1000;

Vec3 area_vector(std::span<const Vec3> outline, std::span<const Triangle> triangles) {
  Vec3 sum(0);
  for (const auto& [a, b, c] : triangles) sum += glm::cross(outline[b] - outline[a], outline[c] - outline[a]);
  return sum;
}

std::shared_ptr<const Scene> as_asset(std::shared_ptr<const Geometry> shape, const Material& material, Budget& budget) {
  auto asset = std::make_shared<Scene>(budget);
  const ModelId model = asset->intern(Model{.surfaces = {{std::move(shape), asset->intern(material)}}});
  asset->add(Scene::root, {.name = "shape", .model = model});
  return asset;
}

}  // namespace

std::uint32_t Canvas::number_of(const Material& material) {
  const std::tuple color{material.color.r, material.color.g, material.color.b, material.roughness};
  for (auto [known, end] = numbers_by_color_.equal_range(color); known != end; ++known)
    if (materials_[known->second] == material) return known->second;
  budget_.charge(1, sizeof(Material) + sizeof(Layer), "materials");
  const auto number = static_cast<std::uint32_t>(materials_.size());
  materials_.push_back(material);
  numbers_by_color_.emplace(color, number);
  return number;
}

Canvas::Layer& Canvas::layer_of(const Ink& ink) {
  if (last_layer_ && last_layer_->ink == ink) return *last_layer_;
  Layer*& layer = layer_index_[{ink.made_class, ink.material}];
  if (!layer) layer = &layers_.emplace_back(Layer{.ink = ink});
  last_layer_ = layer;
  return *layer;
}

void Canvas::add_line(const Ink& ink, std::span<const LineJoint> joints, CenterLine line) {
  budget_.charge(joints.size() + 1, sizeof(LineJoint), "joints of lines");
  CenterLines& lines = layer_of(ink).lines;
  line.first = lines.joints.size();
  line.count = static_cast<std::uint32_t>(joints.size());
  lines.joints.insert(lines.joints.end(), joints.begin(), joints.end());
  lines.lines.push_back(line);
}

void Canvas::add_polygon(const Ink& ink, std::span<const Vec3> outline, const Vec3& upward) {
  const std::vector<Triangle> triangles = triangulate(outline);
  if (triangles.empty()) return;
  const auto doubled_area = [&](const Triangle& triangle) { return area_vector(outline, {&triangle, 1}); };
  // The lobes of an outline that crosses itself may cancel.
  const Vec3 normal = unit_or(area_vector(outline, triangles), unit_or(doubled_area(triangles[0]), Vec3(0)));
  if (normal == Vec3(0)) return;
  constexpr std::size_t corner_bytes = sizeof(Vec3) + sizeof(glm::vec3) + sizeof(glm::vec2) + sizeof(Triangle);
  budget_.charge(outline.size(), corner_bytes, "corners of polygons");

  const Vec3 up = unit_across(normal, upward);
  const Vec3 right = glm::cross(up, normal);
  Mesh& mesh = layer_of(ink).polygons;
  if (mesh.positions.size() + outline.size() >= no_id) fail("a mesh cannot have more than {} points", no_id);
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  for (const Vec3& corner : outline) {
    mesh.positions.push_back(corner);
    mesh.normals.emplace_back(normal);
    mesh.uvs.emplace_back(glm::dot(corner - outline[0], right), -glm::dot(corner - outline[0], up));
  }
  for (const auto& [a, b, c] : triangles) mesh.triangles.push_back({first + a, first + b, first + c});
}

void Canvas::merge(Layer& layer, const Mesh& mesh, const Mat4& place) {
  budget_.poll();
  budget_.charge(mesh.byte_size(), 1, "bytes of placed shapes");
  append_mesh(mesh.normals.empty() ? layer.flat : layer.smooth, mesh, place);
}

void Canvas::add_shape(const Ink& ink, const std::shared_ptr<const Geometry>& shape, const Mat4& place,
                       std::uint64_t key) {
  Layer& layer = layer_of(ink);
  const Mesh& mesh = shape->mesh();
  if (mesh.triangles.size() < least_shared_triangles) {
    merge(layer, mesh, place);
    return;
  }
  budget_.charge(1, sizeof(Drawing::Placed), "placed shapes");
  const auto [entry, is_new] = layer.repeated_index.try_emplace(shape.get(), layer.repeated.size());
  if (is_new) layer.repeated.push_back({.shape = shape});
  layer.repeated[entry->second].uses.push_back({nullptr, place, key});
}

void Canvas::add_asset(const Ink& ink, Drawing::Placed placed) {
  budget_.charge(1, sizeof(placed), "placed assets");
  layer_of(ink).assets.push_back(std::move(placed));
}

void Canvas::add_hand_over(const Drawing::HandOver& hand_over) {
  budget_.charge(1, sizeof(hand_over), "generators");
  hand_overs_.push_back(hand_over);
}

void Canvas::settle(Layer& layer, Repeated& repeated) {
  if (repeated.uses.size() == 1) {
    merge(layer, repeated.shape->mesh(), repeated.uses[0].transform);
    return;
  }
  const auto asset = as_asset(repeated.shape, materials_[layer.ink.material], budget_);
  for (const Drawing::Placed& use : repeated.uses) layer.assets.push_back({asset, use.transform, use.key});
}

void Canvas::add_sheets(Layer& layer, Drawing::Part& part) {
  Material material = materials_[layer.ink.material];
  const auto add_mesh = [&](Mesh& mesh) {
    if (!mesh.triangles.empty())
      part.sheets.push_back({std::make_shared<const MadeGeometry>(std::move(mesh)), material});
  };
  if (!layer.lines.lines.empty())
    part.sheets.push_back({std::make_shared<const LineGeometry>(std::move(layer.lines), budget_), material});
  add_mesh(layer.smooth);
  add_mesh(layer.flat);
  material.double_sided = true;
  add_mesh(layer.polygons);
}

Drawing Canvas::finish() {
  Drawing drawing{.hand_overs = std::move(hand_overs_)};
  // An object's `material` is its first, and a branch may well end before the trunk does.
  std::ranges::stable_sort(layers_, {}, [](const Layer& layer) { return layer.ink.material; });
  for (Layer& layer : layers_) {
    for (Repeated& repeated : layer.repeated) settle(layer, repeated);
    const auto known = std::ranges::find(drawing.parts, layer.ink.made_class, &Drawing::Part::made_class);
    Drawing::Part& part =
        known != drawing.parts.end() ? *known : drawing.parts.emplace_back(Drawing::Part{layer.ink.made_class});
    add_sheets(layer, part);
    std::ranges::move(layer.assets, std::back_inserter(part.assets));
  }
  return drawing;
}

}  // namespace pfl::turtle
