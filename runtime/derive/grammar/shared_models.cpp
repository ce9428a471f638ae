#include "runtime/derive/grammar/shared_models.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/derive/appearance.h"
#include "runtime/math/transform.h"
#include "runtime/scene/line_geometry.h"

namespace pfl {
namespace {

/// Steps in a metre, and in a unit vector, whose error grows with the size of what it turns.
constexpr double length_steps = 1e7, direction_steps = 1e11;
/// A larger mesh is hardly made twice, and takes long to compare.
constexpr std::size_t most_compared_points = 50'000;

double rounded(double value, double steps = length_steps) {
  const double scaled = value * steps;
  if (!(std::abs(scaled) < 0x1p51)) return value;
  // To the nearest whole number, without a call and without a negative zero.
  return (scaled + 0x1.8p52 - 0x1.8p52) / steps;
}

template <int Width>
glm::vec<Width, double> rounded(glm::vec<Width, double> v, double steps = length_steps) {
  for (int i = 0; i < Width; ++i) v[i] = rounded(v[i], steps);
  return v;
}

bool is_same(const Frame& a, const Frame& b) { return a.origin == b.origin && a.axes == b.axes; }

Frame rounded_within(const Frame& outer, const Frame& inner) {
  if (is_same(outer, inner)) return {};
  Frame frame = frame_within(outer, inner);
  frame.origin = rounded(frame.origin);
  for (int axis = 0; axis < 3; ++axis) frame.axes[axis] = rounded(frame.axes[axis], direction_steps);
  return frame;
}

/// From the piece's own frame.
std::optional<Projection> rounded_projection(const Shown& piece) {
  if (!piece.look || !piece.look->projection) return std::nullopt;
  const Mat4 frame = piece.form.frame.matrix();
  const auto own = [&](const Vec4& row) {
    Vec4 local = rounded(row * frame);
    // Whole tiles make no difference.
    local.w = rounded(local.w - std::floor(local.w));
    return local;
  };
  return Projection{own(piece.look->projection->u), own(piece.look->projection->v)};
}

std::shared_ptr<const Polyhedron> rounded_faces(const Form& form) {
  if (!form.faces) return nullptr;
  auto copy = std::make_shared<Polyhedron>(*form.faces);
  for (Face& face : copy->faces) {
    face.normal = rounded(face.normal, direction_steps);
    for (std::vector<Vec3>& ring : face.rings)
      for (Vec3& point : ring) point = rounded(point);
  }
  return copy;
}

Mesh rounded_mesh(const Shown& piece) {
  const Look look{.projection = rounded_projection(piece)};
  Form form = piece.form;
  form.frame = {};
  form.size = rounded(form.size);
  form.faces = rounded_faces(form);
  return mesh_of(Piece{.form = std::move(form), .look = &look, .insert = piece.insert});
}

void add_faces(SharedModels::Digest& digest, const Polyhedron& polyhedron) {
  for (const Face& face : polyhedron.faces) {
    digest.add(rounded(face.normal, direction_steps));
    digest.add(std::uint64_t{face.rings.size()});
    for (const std::vector<Vec3>& ring : face.rings) {
      digest.add(std::uint64_t{ring.size()});
      for (const Vec3& point : ring) digest.add(rounded(point));
    }
  }
}

template <typename T>
void add_bytes(SharedModels::Digest& digest, const std::vector<T>& items) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
  digest.add(std::uint64_t{items.size()});
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], std::min(sizeof(word), bytes.size() - at));
    digest.add(word);
  }
}

/// False if it is too large to be worth it.
bool add_content(SharedModels::Digest& digest, const Geometry& geometry) {
  if (const auto* tubes = dynamic_cast<const LineGeometry*>(&geometry)) {
    if (tubes->lines().joints.size() > most_compared_points) return false;
    add_bytes(digest, tubes->lines().joints);
    for (const CenterLine& line : tubes->lines().lines) {
      digest.add(Vec3(line.count, line.sides, line.bulge));
      digest.add(Vec3(line.across));
    }
    return true;
  }
  const Mesh& mesh = geometry.mesh();
  if (mesh.positions.size() > most_compared_points) return false;
  add_bytes(digest, mesh.positions);
  add_bytes(digest, mesh.normals);
  add_bytes(digest, mesh.uvs);
  add_bytes(digest, mesh.colors);
  add_bytes(digest, mesh.triangles);
  return true;
}

}  // namespace

void SharedModels::Digest::add(std::uint64_t word) {
  first = scramble(first + word + 0x9e3779b97f4a7c15U);
  second = (std::rotl(second, 23) ^ word) * 0xd6e8feb86659fd93U + first;
}

void SharedModels::Digest::add(double value) { add(std::bit_cast<std::uint64_t>(value)); }

void SharedModels::Digest::add(const Vec3& v) {
  for (int axis = 0; axis < 3; ++axis) add(v[axis]);
}

MaterialId SharedModels::material_of(const Look* look) {
  if (!look) return Scene::default_material;
  if (std::exchange(last_look_, look) != look) last_material_ = scene_.intern(look->material);
  return last_material_;
}

void SharedModels::forget_addresses() {
  last_look_ = nullptr;
  if (!shared_by_address_.empty()) shared_by_address_ = decltype(shared_by_address_)();
}

std::shared_ptr<const Geometry> SharedModels::share(const std::shared_ptr<const Geometry>& geometry) {
  std::shared_ptr<const Geometry>& shared = shared_by_address_[geometry.get()];
  if (shared) return shared;
  Digest digest;
  // The table holds on to the geometry, so its address stays its own.
  if (!add_content(digest, *geometry)) digest.add(std::uint64_t{reinterpret_cast<std::uintptr_t>(geometry.get())});
  return shared = geometries_.try_emplace(digest, geometry).first->second;
}

void SharedModels::add_piece(Digest& digest, const Shown& piece, const Frame& frame) {
  const Form& form = piece.form;
  const bool is_moved = !is_same(frame, form.frame);
  const std::optional<Projection> projection = rounded_projection(piece);
  std::uint64_t header = material_of(piece.look);
  for (const bool flag : {is_moved, form.faces_backwards, projection.has_value(), piece.insert != nullptr})
    header = header << 1U | (flag ? 1U : 0U);
  digest.add(header << 28U ^ (form.faces ? form.faces->faces.size() + 1 : 0));
  digest.add(rounded(form.size));
  if (is_moved) {
    const Frame own = rounded_within(frame, form.frame);
    for (const Vec3& v : {own.origin, own.axes[0], own.axes[1], own.axes[2]}) digest.add(v);
  }
  if (form.faces) add_faces(digest, *form.faces);
  if (projection) {
    for (const Vec4& row : {projection->u, projection->v}) {
      digest.add(Vec3(row));
      digest.add(row.w);
    }
  }
  if (piece.insert) {
    digest.add(std::uint64_t{reinterpret_cast<std::uintptr_t>(share(piece.insert->geometry).get())});
    digest.add(piece.insert->bounds.min);
    digest.add(piece.insert->bounds.max);
  }
}

Model SharedModels::merge(std::span<const Shown> pieces, const Frame& frame) {
  Model model;
  std::vector<Mesh> meshes;
  std::unordered_map<MaterialId, std::size_t> surface_of;
  for (const Shown& piece : pieces) {
    scene_.budget().poll();
    const Mesh mesh = rounded_mesh(piece);
    if (mesh.triangles.empty()) continue;
    scene_.budget().charge(mesh.byte_size(), 1, "the derived meshes");
    const auto [surface, is_new] = surface_of.try_emplace(material_of(piece.look), meshes.size());
    if (is_new) {
      model.surfaces.push_back({.material = surface->first});
      meshes.emplace_back();
    }
    append_mesh(meshes[surface->second], mesh, rounded_within(frame, piece.form.frame).matrix());
  }
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    // glTF stores positions in 32 bits.
    if (!std::ranges::all_of(meshes[i].positions, [](const Vec3& point) { return is_finite(Vec3(glm::vec3(point))); }))
      fail("a derived shape has a point that is not finite, or too far out for glTF");
    model.surfaces[i].geometry = std::make_shared<const MadeGeometry>(std::move(meshes[i]));
  }
  return model;
}

ModelId SharedModels::model_of(std::span<const Shown> pieces, const Frame& frame) {
  Digest digest;
  for (const Shown& piece : pieces) add_piece(digest, piece, frame);
  if (const auto known = models_.find(digest); known != models_.end()) return known->second;
  const Model model = merge(pieces, frame);
  return models_[digest] = model.surfaces.empty() ? no_id : scene_.intern(model);
}

ModelId SharedModels::model_of(const Shown& piece) {
  const Form& form = piece.form;
  if (form.faces || piece.insert || (piece.look && piece.look->projection)) return model_of({&piece, 1}, form.frame);
  const MaterialId material = material_of(piece.look);
  const double mixed = form.size.x + 3.1 * form.size.y + 7.7 * form.size.z;
  Recent& recent = recent_[scramble(std::bit_cast<std::uint64_t>(mixed) + material) % recent_.size()];
  if (recent.size != form.size || recent.material != material || recent.faces_backwards != form.faces_backwards)
    recent = {form.size, material, form.faces_backwards, model_of({&piece, 1}, form.frame)};
  return recent.model;
}

}  // namespace pfl
