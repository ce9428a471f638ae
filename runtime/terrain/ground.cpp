#include "runtime/terrain/ground.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "runtime/base/hash.h"
#include "runtime/base/parallel.h"
#include "runtime/terrain/heightmap_scale.h"

namespace pfl {
namespace {

/// The ends of so many even stretches.
std::vector<std::size_t> cuts_between(std::size_t first, std::size_t last, std::size_t count) {
  std::vector<std::size_t> cuts(count + 1);
  for (std::size_t i = 0; i <= count; ++i) cuts[i] = first + i * (last - first) / count;
  return cuts;
}

/// The samples from one corner to the other, with both.
struct Window {
  std::size_t left, top, right, bottom;
};

class ChunkMesher {
 public:
  ChunkMesher(const Grid& heights, double cell, const Window& chunk)
      : heights_(heights),
        cell_(cell),
        chunk_(chunk),
        numbers_((chunk.right - chunk.left + 1) * (chunk.bottom - chunk.top + 1), no_id) {}

  /// Its squares are at least `step` cells wide, as far as the chunk is.
  Mesh make(std::size_t step) && {
    const std::size_t width = chunk_.right - chunk_.left;
    const std::size_t depth = chunk_.bottom - chunk_.top;
    step = std::min({step, width, depth});
    const std::vector<std::size_t> xs = cuts_between(chunk_.left, chunk_.right, width / step);
    const std::vector<std::size_t> zs = cuts_between(chunk_.top, chunk_.bottom, depth / step);
    mesh_.triangles.reserve(2 * (xs.size() - 1) * (zs.size() - 1));
    for (std::size_t j = 1; j < zs.size(); ++j)
      for (std::size_t i = 1; i < xs.size(); ++i) add_square({xs[i - 1], zs[j - 1], xs[i], zs[j]});
    return std::move(mesh_);
  }

 private:
  /// One that has more than its corners, as it lies on the border, is a fan about its middle.
  void add_square(const Window& square) {
    const auto [left, top, right, bottom] = square;
    const auto stride = [](bool is_border, std::size_t length) { return is_border ? 1 : length; };
    ring_.clear();
    for (std::size_t z = top; z < bottom; z += stride(left == chunk_.left, bottom - top)) add_to_ring(left, z);
    for (std::size_t x = left; x < right; x += stride(bottom == chunk_.bottom, right - left)) add_to_ring(x, bottom);
    for (std::size_t z = bottom; z > top; z -= stride(right == chunk_.right, bottom - top)) add_to_ring(right, z);
    for (std::size_t x = right; x > left; x -= stride(top == chunk_.top, right - left)) add_to_ring(x, top);
    if (ring_.size() > 4) {
      const std::uint32_t middle = vertex((left + right) / 2, (top + bottom) / 2);
      for (std::size_t i = 0; i < ring_.size(); ++i)
        mesh_.triangles.push_back({middle, ring_[i], ring_[(i + 1) % ring_.size()]});
      return;
    }
    // The more level diagonal runs along a ridge or a gully, where the other would notch it.
    const auto rise = [&](std::size_t from) {
      return std::abs(mesh_.positions[ring_[from]].y - mesh_.positions[ring_[from + 2]].y);
    };
    if (rise(1) < rise(0)) std::ranges::rotate(ring_, ring_.begin() + 1);
    mesh_.triangles.insert(mesh_.triangles.end(), {{ring_[0], ring_[1], ring_[2]}, {ring_[0], ring_[2], ring_[3]}});
  }

  void add_to_ring(std::size_t x, std::size_t z) { ring_.push_back(vertex(x, z)); }

  std::uint32_t vertex(std::size_t x, std::size_t z) {
    std::uint32_t& number = numbers_[(z - chunk_.top) * (chunk_.right - chunk_.left + 1) + x - chunk_.left];
    if (number != no_id) return number;
    number = static_cast<std::uint32_t>(mesh_.positions.size());
    const Vec2 place = Vec2(x, z) * cell_;
    mesh_.positions.emplace_back(place.x, *heights_.at(x, z), place.y);
    mesh_.uvs.emplace_back(place);
    mesh_.normals.emplace_back(normal_at(x, z));
    return number;
  }

  /// From the whole field, so that no seam shows in the shading.
  Vec3 normal_at(std::size_t x, std::size_t z) const {
    const Window around{std::max<std::size_t>(x, 1) - 1, std::max<std::size_t>(z, 1) - 1,
                        std::min(x + 1, heights_.size.width - 1), std::min(z + 1, heights_.size.height - 1)};
    const Vec2 rise(*heights_.at(around.right, z) - *heights_.at(around.left, z),
                    *heights_.at(x, around.bottom) - *heights_.at(x, around.top));
    const Vec2 slope = rise / (Vec2(around.right - around.left, around.bottom - around.top) * cell_);
    return glm::normalize(Vec3(-slope.x, 1, -slope.y));
  }

  const Grid& heights_;
  double cell_;
  Window chunk_;
  std::vector<std::uint32_t> numbers_, ring_;
  Mesh mesh_;
};

}  // namespace

void add_chunks(Scene& scene, ObjectId ground, const Grid& heights, double cell, const Chunking& chunking,
                MaterialId material) {
  constexpr std::size_t bytes_per_sample = 68;
  check_field(heights, cell);
  const auto cuts = [&](std::size_t samples) {
    return cuts_between(0, samples - 1, (samples - 2) / chunking.cells + 1);
  };
  const std::vector<std::size_t> xs = cuts(heights.size.width);
  const std::vector<std::size_t> zs = cuts(heights.size.height);
  const std::size_t count = (xs.size() - 1) * (zs.size() - 1) * chunking.levels;
  scene.check_room(count);
  scene.budget().check_room(heights.size.area(), bytes_per_sample, "the mesh of a terrain");

  const auto place_of = [&](std::size_t index) {
    const std::size_t chunk = index / chunking.levels;
    return std::array{chunk % (xs.size() - 1), chunk / (xs.size() - 1), index % chunking.levels};
  };
  std::vector<Mesh> meshes(count);
  parallel_for(scene.budget(), count, [&](std::size_t index) {
    const auto [i, j, level] = place_of(index);
    meshes[index] = ChunkMesher(heights, cell, {xs[i], zs[j], xs[i + 1], zs[j + 1]}).make(std::size_t{1} << level);
    scene.budget().charge(meshes[index].byte_size(), 1, "the mesh of a terrain");
  });
  for (std::size_t index = 0; index < count; ++index) {
    const auto [i, j, level] = place_of(index);
    const std::string name =
        fmt::format("chunk_{}_{}{}", i, j, chunking.levels > 1 ? fmt::format("_LOD{}", level) : "");
    const Model model{.surfaces = {{std::make_shared<const MadeGeometry>(std::move(meshes[index])), material}}};
    const ObjectId id = scene.add(ground, {.name = name,
                                           .identity = hash_combine(scene[ground].identity, hash_text(name)),
                                           .model = scene.intern(model),
                                           .is_derived = true});
    if (level > 0) scene.set_role(id, Role::LowerDetail);
  }
}

}  // namespace pfl
