#include "runtime/derive/appearance.h"

#include "runtime/math/transform.h"
#include "runtime/scene/measures.h"

namespace pfl {
namespace {

Mesh inserted_mesh(const Piece& piece) {
  Mesh mesh;
  const auto append = [&](const Mesh& part, const Mat4& place) { append_mesh(mesh, part, place); };
  if (piece.insert->geometry) {
    append(piece.insert->geometry->mesh(), insert_transform(piece));
  } else {
    visit_meshes(*piece.insert->asset, Scene::root, insert_transform(piece), append);
  }
  return mesh;
}

}  // namespace

void dissolve_insert(Piece& piece) {
  if (!piece.insert) return;
  const Form own = form_of_mesh(inserted_mesh(piece));
  piece.form.frame.origin = piece.form.frame.place(own.frame.origin);
  piece.form.size = own.size;
  piece.form.faces = own.faces;
  piece.form.faces_backwards = own.faces_backwards;
  piece.insert = nullptr;
}

Mat4 insert_transform(const Piece& piece) {
  const Bounds& bounds = piece.insert->bounds;
  const Vec3& size = piece.form.size;
  Vec3 factors(1);
  for (int axis = 0; axis < 3; ++axis)
    if (bounds.size()[axis] != 0 && size[axis] > 0) factors[axis] = size[axis] / bounds.size()[axis];
  return translation_matrix(size / 2.0 - factors * bounds.center()) * scaling_matrix(factors);
}

Mesh mesh_of(const Piece& piece) {
  Mesh mesh = piece.insert ? inserted_mesh(piece) : mesh_of(piece.form);
  if (!piece.look || !piece.look->projection) return mesh;
  const Projection& projection = *piece.look->projection;
  const auto uv_at = [&](const Vec3& local) {
    const Vec4 point(piece.form.frame.place(local), 1);
    return Vec2(glm::dot(projection.u, point), glm::dot(projection.v, point));
  };
  // Textures repeat, so whole tiles can go. That keeps the numbers small, and lets more pieces share a mesh.
  const Vec2 tiles = glm::floor(uv_at(Vec3(0)) + 1e-9);
  mesh.uvs.clear();
  for (const Vec3& position : mesh.positions) mesh.uvs.emplace_back(uv_at(position) - tiles);
  return mesh;
}

}  // namespace pfl
