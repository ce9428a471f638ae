#include "runtime/scene/subset.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "runtime/base/hash.h"
#include "runtime/scene/textures.h"

namespace pfl {
namespace {

template <typename T>
std::vector<T> gather(const std::vector<T>& channel, const std::vector<std::uint32_t>& vertices) {
  std::vector<T> items(channel.empty() ? 0 : vertices.size());
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = channel[vertices[i]];
  return items;
}

/// The vertices of a refinished subset: one for each vertex of the source and UV.
struct Split {
  std::vector<std::uint32_t> vertices;
  std::vector<Subset::Corner> corners;
  std::vector<Subset::Blend> blends;
  std::vector<Triangle> triangles;
};

Split split(const Subset& subset) {
  const Mesh& source = subset.source->mesh();
  using Key = std::tuple<std::uint32_t, std::uint64_t>;
  std::vector<std::pair<Key, std::uint32_t>> order(subset.corners.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) {
    const std::uint32_t vertex = source.triangles[subset.triangles[i / 3]][subset.corners[i].weights ? 0 : i % 3];
    order[i] = {{vertex, std::bit_cast<std::uint64_t>(subset.corners[i].uv + 0.0F)}, i};
  }
  std::ranges::sort(order);
  Split result{.triangles = std::vector<Triangle>(subset.triangles.size())};
  for (std::size_t i = 0; i < order.size(); ++i) {
    const auto& [key, corner] = order[i];
    if (i == 0 || key != order[i - 1].first) {
      const std::uint32_t vertex = std::get<0>(key);
      const std::optional<glm::vec2>& weights = subset.corners[corner].weights;
      result.vertices.push_back(vertex);
      result.corners.push_back(subset.corners[corner]);
      result.blends.push_back(weights ? Subset::Blend{source.triangles[subset.triangles[corner / 3]], *weights}
                                      : Subset::Blend{{vertex, vertex, vertex}});
    }
    result.triangles[corner / 3][corner % 3] = static_cast<std::uint32_t>(result.vertices.size() - 1);
  }
  return result;
}

Mesh cut_out_refinished(const Subset& subset) {
  const Mesh& source = subset.source->mesh();
  Split pieces = split(subset);
  Mesh mesh{.positions = gather(source.positions, pieces.vertices),
            .normals = gather(source.normals, pieces.vertices),
            .uvs = std::vector<glm::vec2>(pieces.vertices.size()),
            .triangles = std::move(pieces.triangles)};
  for (std::size_t i = 0; i < pieces.corners.size(); ++i) {
    mesh.uvs[i] = pieces.corners[i].uv;
    if (const auto& [vertices, weights] = pieces.blends[i]; pieces.corners[i].weights) {
      mesh.positions[i] = interpolate(source.positions, vertices, Vec2(weights));
      const glm::vec3 normal = source.normals.empty() ? glm::vec3(0) : interpolate(source.normals, vertices, weights);
      if (glm::length(normal) > 0) mesh.normals[i] = glm::normalize(normal);
    }
    mesh.positions[i] += Vec3(pieces.corners[i].lift);
  }
  return mesh;
}

Mesh cut_out_plain(const Subset& subset) {
  const Mesh& source = subset.source->mesh();
  const std::vector<std::uint32_t> vertices = subset.vertices();
  Mesh mesh{.positions = gather(source.positions, vertices),
            .normals = gather(source.normals, vertices),
            .uvs = gather(source.uvs, vertices),
            .colors = gather(source.colors, vertices),
            .triangles = gather(source.triangles, subset.triangles)};
  // A table over all of the source's vertices would make many small subsets quadratic.
  for (Triangle& triangle : mesh.triangles)
    for (std::uint32_t& corner : triangle)
      corner = static_cast<std::uint32_t>(std::ranges::lower_bound(vertices, corner) - vertices.begin());
  return mesh;
}

Mesh cut_out(const Subset& subset) {
  Mesh mesh = subset.is_refinished() ? cut_out_refinished(subset) : cut_out_plain(subset);
  if (subset.transform == Mat4(1)) return mesh;
  Mesh moved;
  append_mesh(moved, mesh, subset.transform);
  return moved;
}

}  // namespace

std::vector<std::uint32_t> Subset::vertices() const {
  if (is_refinished()) return split(*this).vertices;
  const Mesh& mesh = source->mesh();
  std::vector<std::uint32_t> used;
  used.reserve(3 * triangles.size());
  for (const std::uint32_t triangle : triangles)
    used.insert(used.end(), mesh.triangles[triangle].begin(), mesh.triangles[triangle].end());
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  return used;
}

std::vector<Subset::Blend> Subset::blends() const {
  const bool has_pieces = std::ranges::any_of(corners, [](const Corner& corner) { return corner.weights.has_value(); });
  return has_pieces ? split(*this).blends : std::vector<Blend>();
}

std::uint64_t Subset::bucket() const {
  std::uint64_t hash = scramble(reinterpret_cast<std::uintptr_t>(source.get()));
  for (int column = 0; column < 4; ++column)
    for (int row = 0; row < 3; ++row)
      hash = hash_combine(hash, std::bit_cast<std::uint64_t>(transform[column][row] + 0.0));
  for (const std::uint32_t triangle : triangles) hash = scramble(hash + triangle);
  for (const Corner& corner : corners) hash = scramble(hash + std::bit_cast<std::uint64_t>(corner.uv + 0.0F));
  return hash;
}

SubsetGeometry::SubsetGeometry(Subset subset, Budget& budget) : subset_(std::move(subset)), budget_(&budget) {
  const std::size_t bytes =
      subset_.triangles.size() * sizeof(std::uint32_t) + subset_.corners.size() * sizeof(Subset::Corner);
  budget.charge(1, sizeof(SubsetGeometry) + bytes, "the parts of a mesh");
}

const Mesh& SubsetGeometry::mesh() const {
  const std::lock_guard lock(mutex_);
  if (!mesh_) {
    auto made = std::make_unique<const Mesh>(cut_out(subset_));
    budget_->charge(made->byte_size(), 1, "the parts of a mesh");
    mesh_ = std::move(made);
  }
  return *mesh_;
}

const std::vector<glm::vec2>& SubsetGeometry::further_uvs(std::size_t set) const {
  const std::lock_guard lock(mutex_);
  if (!further_uvs_.contains(set)) further_uvs_[set] = pfl::further_uvs(*this, set);
  return further_uvs_[set];
}

const Subset* subset_of(const Geometry& geometry) {
  const auto* found = dynamic_cast<const SubsetGeometry*>(&geometry);
  return found ? &found->subset() : nullptr;
}

}  // namespace pfl
