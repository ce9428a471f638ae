#include "runtime/io/gltf/subset_writer.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/io/gltf/appearance.h"
#include "runtime/io/gltf/primitive.h"
#include "runtime/math/directions.h"

namespace pfl::gltf {
namespace {

Values gather(const Values& all, std::span<const Index> vertices) {
  Values some{all.width, std::vector<double>(vertices.size() * all.width)};
  for (std::size_t i = 0; i < vertices.size(); ++i)
    std::copy_n(&all.numbers[vertices[i] * all.width], all.width, &some.numbers[i * all.width]);
  return some;
}

Values blend(const Values& all, std::span<const Subset::Blend> blends) {
  Values some{all.width, std::vector<double>(blends.size() * all.width)};
  for (std::size_t i = 0; i < some.numbers.size(); ++i) {
    const Subset::Blend& mix = blends[i / all.width];
    const auto at = [&](int corner) { return all.numbers[mix.vertices[corner] * all.width + i % all.width]; };
    some.numbers[i] = at(0) + (at(1) - at(0)) * mix.weights.x + (at(2) - at(0)) * mix.weights.y;
  }
  return some;
}

/// Replaces the first three numbers of each element.
template <typename Change>
void change_vectors(Values& values, const Change& change) {
  for (std::size_t i = 0; i < values.count(); ++i) {
    const Vec3 changed = change(i, Vec3(values.at(i)));
    for (int axis = 0; axis < 3; ++axis) values.numbers[i * values.width + axis] = changed[axis];
  }
}

bool is_lifted(const Subset& subset) {
  return std::ranges::any_of(subset.corners, [](const Subset::Corner& corner) {
    return corner.lift != glm::vec3(0) || corner.weights.has_value();
  });
}

/// Lifts the unbent mesh as far along its normals as the bent one is lifted off `below`, in proportion to its size.
void lift_like(Mesh& unbent, const Mesh& bent, const Mesh& below, std::span<const Index> vertices) {
  const double scale = std::sqrt(mesh_area(unbent) / mesh_area(bent));
  if (!std::isfinite(scale)) return;
  const std::vector<glm::vec3> normals = unbent.normals.empty() ? vertex_normals(unbent) : unbent.normals;
  for (std::size_t i = 0; i < vertices.size(); ++i)
    unbent.positions[i] += Vec3(normals[i]) * (scale * glm::distance(bent.positions[i], below.positions[vertices[i]]));
}

}  // namespace

Json SubsetWriter::write(const Geometry& geometry, const FileGeometry& source) {
  const Subset& subset = *subset_of(geometry);
  const std::vector<Index> vertices = subset.vertices();
  const Mesh stored = stored_mesh(geometry, source, vertices);
  Json primitive;
  const std::vector<Subset::Blend> blends = subset.blends();
  for (const auto& [name, all] : attributes_of(source)) {
    // Others may be numbers of things, which have nothing between them.
    const bool is_blended = !blends.empty() && name.starts_with("TEXCOORD_");
    const Index accessor =
        write_attribute(name, is_blended ? blend(all, blends) : gather(all, vertices), subset, stored, source);
    if (accessor != no_id) primitive.edit("attributes").set(name, accessor);
  }
  if (subset.is_refinished()) {
    primitive.edit("attributes").set("TEXCOORD_0", draft_.add_uvs(stored.uvs));
    draft_.add_tangents(primitive, pack_tangents(stored));
  }
  primitive.set("indices", draft_.add_accessor(pack_triangles(stored.triangles)));
  if (source.primitive().has("targets"))
    primitive.set("targets", write_targets(source, vertices, !subset.is_refinished()));
  return primitive;
}

Mesh SubsetWriter::stored_mesh(const Geometry& geometry, const FileGeometry& source, std::span<const Index> vertices) {
  Mesh mesh = geometry.mesh();
  if (!source.can_bend()) {
    for (Vec3& position : mesh.positions) position /= scene_.metres_per_unit();
    return mesh;
  }
  for (const auto& [name, all] : attributes_of(source)) {
    for (std::size_t i = 0; i < vertices.size() && name == "POSITION"; ++i) mesh.positions[i] = all.at(vertices[i]);
    for (std::size_t i = 0; i < vertices.size() && name == "NORMAL"; ++i)
      mesh.normals[i] = unit_or(all.at(vertices[i]), Vec3(0, 1, 0));
  }
  if (is_lifted(*subset_of(geometry))) lift_like(mesh, geometry.mesh(), source.mesh(), vertices);
  return mesh;
}

Index SubsetWriter::write_attribute(const std::string& name, Values values, const Subset& subset, const Mesh& stored,
                                    const FileGeometry& source) {
  const Json& attributes = source.primitive()["attributes"];
  if (subset.is_refinished() && (name == "TEXCOORD_0" || name == "TANGENT")) return no_id;
  if (subset.is_refinished() && name == "COLOR_0") {
    // Sets are numbered without gaps, so one that has others after it stays, in white.
    if (!attributes.has("COLOR_1")) return no_id;
    std::ranges::fill(values.numbers, 1);
  }
  const bool is_position = name == "POSITION";
  const bool is_vector = values.width >= 3 && (is_position || name == "NORMAL" || name == "TANGENT");
  if (!is_vector || (subset.transform == Mat4(1) && !is_lifted(subset)))
    return add_like(values, source.file().entry("accessors", attributes.size(name)), is_position);
  change_vectors(values, [&, is_normal = name == "NORMAL"](std::size_t i, const Vec3& old) {
    if (is_position) return stored.positions[i];
    return is_normal ? unit_or(stored.normals[i], Vec3(0, 1, 0)) : unit_or(Mat3(subset.transform) * old, Vec3(1, 0, 0));
  });
  return draft_.add_accessor(values.numbers, values.width, is_position ? Use::Positions : Use::Vertices);
}

Json SubsetWriter::write_targets(const FileGeometry& source, std::span<const Index> vertices, bool is_as_before) {
  Json targets = Json::Array();
  for (const Json& old : source.primitive()["targets"].items()) {
    scene_.budget().poll();
    Json target = Json::Object();
    for (const auto& member : old.members()) {
      const std::string& name = member.first;
      if (!is_as_before && (name == "TANGENT" || name == "TEXCOORD_0" || name == "COLOR_0")) continue;
      const Values all = read_accessor(source.file(), old.size(name));
      if (all.count() <= vertices.back()) fail("a morph target has another length than its mesh");
      const Json& stored_as = source.file().entry("accessors", old.size(name));
      target.set(name, add_like(gather(all, vertices), stored_as, name == "POSITION"));
    }
    // A target may not be empty, and its place may not be.
    if (target.members().empty())
      target.set("POSITION", draft_.add_accessor(std::vector<double>(3 * vertices.size()), 3, Use::Positions));
    targets.push(std::move(target));
  }
  return targets;
}

const SubsetWriter::Attributes& SubsetWriter::attributes_of(const FileGeometry& source) {
  Attributes& attributes = attributes_[&source.primitive()];
  if (!attributes.empty()) return attributes;
  const PrimitiveReader reader(source.file(), source.primitive());
  for (const auto& member : source.primitive()["attributes"].members()) {
    std::optional<Values> values = reader.attribute(member.first);
    if (!values) continue;
    scene_.budget().charge(values->numbers.size(), sizeof(double), "the parts of a mesh");
    attributes.emplace_back(member.first, std::move(*values));
  }
  return attributes;
}

Index SubsetWriter::add_like(const Values& values, const Json& model, bool has_bounds) {
  const Layout layout(model);
  std::vector<double> stored = values.numbers;
  for (double& number : stored) number = as_stored(number, layout);
  // The elements of a vertex attribute start at multiples of four bytes.
  const std::size_t stride = (layout.element_bytes() + 3) / 4 * 4;
  const Index view = draft_.add_view(draft_.keep(pack_elements(stored, layout, stride)));
  Json& view_entry = draft_.json.edit("bufferViews").items()[view];
  if (stride != layout.element_bytes()) view_entry.set("byteStride", stride);
  view_entry.set("target", vertex_target);

  Json accessor = Json::Object{{"bufferView", view},
                               {"componentType", model["componentType"]},
                               {"count", values.count()},
                               {"type", model["type"]}};
  if (layout.is_normalized) accessor.set("normalized", true);
  for (std::size_t axis = 0; has_bounds && axis < values.width; ++axis) {
    double low = stored[axis];
    double high = low;
    for (std::size_t i = axis; i < stored.size(); i += values.width) {
      low = std::min(low, stored[i]);
      high = std::max(high, stored[i]);
    }
    accessor.edit("min").push(low);
    accessor.edit("max").push(high);
  }
  return draft_.add(Kind::Accessor, std::move(accessor));
}

Json with_data_of(Json source, const Json& written) {
  for (const std::string_view key : {"attributes", "indices"}) source.set(key, written[key]);
  if (written.has("targets")) source.set("targets", written["targets"]);
  source.erase("mode");
  // These hold the old vertices, or their numbers.
  for (const std::string_view name : {draco_extension, std::string_view("CESIUM_primitive_outline")})
    erase_extension(source, name);
  return source;
}

}  // namespace pfl::gltf
