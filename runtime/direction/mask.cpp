#include "runtime/direction/mask.h"

#include <cmath>
#include <map>
#include <mutex>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/geometry/ray_index.h"
#include "runtime/image/texture.h"
#include "runtime/math/transform.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/textures.h"

namespace pfl {
namespace {

constexpr std::string_view channel_letters = "rgba";
constexpr std::size_t longest_side = 8192;

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (ascii_lower(text.substr(0, prefix.size())) != prefix) return false;
  text = trim(text.substr(prefix.size()));
  return true;
}

struct MeshPoint {
  Vec3 position;
  Color color{1, 1, 1, 1};
  Vec2 uv{0};
};

MeshPoint point_of(const Mesh& mesh, const Mat4& place, const Triangle& corners, const Vec2& weights) {
  MeshPoint point{transform_point(place, interpolate(mesh.positions, corners, weights))};
  if (!mesh.uvs.empty()) point.uv = interpolate(mesh.uvs, corners, glm::vec2(weights));
  if (mesh.colors.empty()) return point;
  const glm::vec4 color = interpolate(mesh.colors, corners, glm::vec2(weights));
  point.color = {color.r, color.g, color.b, color.a};
  return point;
}

}  // namespace

class MaskSource {
 public:
  MaskSource(std::string_view text, const Files& files, const Path& folder, const Bounds& extent, Budget& budget)
      : is_inverted_(take_prefix(text, "not ")) {
    if (take_prefix(text, "top:")) extent_ = extent;
    if (const std::size_t size = text.size(); size > 2 && text[size - 2] == '.') {
      channel_ = channel_letters.find(ascii_lower(text.substr(size - 1)));
      if (channel_ == std::string_view::npos)
        fail("`{}` is no channel; there are r, g, b and a", text.substr(size - 1));
      text.remove_suffix(2);
    }
    if (!extent_ && ascii_lower(text) == "vertex") return;
    std::string name(text);
    std::ranges::replace(name, '\\', '/');
    if (!files.is_file(folder / name))
      throw Error(fmt::format("there is no file {}", printable((folder / name).string())),
                  "a mask is `vertex`, `vertex.r`, an image on the UVs, or one from above as in `top:paths.png`");
    std::optional<Image8> image = decode_image(files.read(folder / name, budget), budget);
    if (!image) fail("{} is no PNG, JPEG or WebP image", printable(name));
    budget.charge(image->samples.size(), 1, "this mask");
    image_.emplace(std::move(*image), Encoding::Linear, longest_side);
  }

  bool needs_surface() const { return !extent_; }

  double at(const MeshPoint& point) const {
    Vec4 value(point.color.r, point.color.g, point.color.b, point.color.a);
    if (extent_) {
      const Vec3 share = (point.position - extent_->min) / glm::max(extent_->size(), 1e-9);
      value = image_->sample({share.x, share.z}, {Wrap::Clamp, Wrap::Clamp});
    } else if (image_) {
      // Within one tile, the far edge of the image must not bleed in.
      const bool is_tiled = glm::clamp(point.uv, -1e-4, 1 + 1e-4) != point.uv;
      value = image_->sample(point.uv, is_tiled ? Sampling() : Sampling{Wrap::Clamp, Wrap::Clamp});
    }
    // Without a channel, what is black or transparent keeps the filter away.
    const double shown = channel_ < 4 ? value[static_cast<int>(channel_)] : (value.r + value.g + value.b) / 3 * value.a;
    return std::clamp(is_inverted_ ? 1 - shown : shown, 0.0, 1.0);
  }

  /// The object's meshes as they were when it was first asked about.
  const RayIndex& index_of(const Scene& scene, ObjectId id) const {
    const std::lock_guard lock(mutex_);
    std::unique_ptr<RayIndex>& index = indices_[id];
    if (index) return *index;
    std::vector<PlacedMesh> meshes;
    visit_meshes(scene, id, scene.world_transform(id),
                 [&](const Mesh& mesh, const Mat4& place) { meshes.push_back({&mesh, place}); });
    index = std::make_unique<RayIndex>(std::move(meshes), scene.budget());
    return *index;
  }

 private:
  bool is_inverted_;
  std::size_t channel_ = std::string_view::npos;
  std::optional<Bounds> extent_;
  std::optional<Texture> image_;
  mutable std::mutex mutex_;
  mutable std::map<ObjectId, std::unique_ptr<RayIndex>> indices_;
};

std::shared_ptr<const MaskSource> read_mask(std::string_view text, const Files& files, const Path& folder,
                                            const Bounds& extent, Budget& budget) {
  return std::make_shared<const MaskSource>(text, files, folder, extent, budget);
}

bool reads_surface(const MaskSource& source) { return source.needs_surface(); }

double Masks::at(const Vec3& position, const Color& vertex_color, const Vec2& uv) const {
  double product = 1;
  for (const auto& source : sources) product *= source->at({position, vertex_color, uv});
  return product;
}

double Masks::near(const Scene& scene, ObjectId id, const Vec3& point) const {
  MeshPoint nearest;
  if (const auto source = std::ranges::find_if(sources, &MaskSource::needs_surface); source != sources.end()) {
    const RayIndex& index = (*source)->index_of(scene, id);
    if (const auto hit = index.nearest(point, std::numeric_limits<double>::infinity())) {
      const PlacedMesh& placed = index.meshes()[hit->placement];
      nearest = point_of(*placed.mesh, placed.transform, placed.mesh->triangles[hit->triangle], hit->weights);
    }
  }
  return at(point, nearest.color, nearest.uv);
}

double Masks::mean(const Scene& scene, ObjectId id) const {
  // Weights of the second and third corners, at which the mean of a quadratic comes out exact.
  constexpr std::array<std::array<double, 2>, 3> samples = {
      {{1.0 / 6, 1.0 / 6}, {2.0 / 3, 1.0 / 6}, {1.0 / 6, 2.0 / 3}}};
  const Mat4 world = scene.world_transform(id);
  double sum = 0;
  double total_area = 0;
  visit_meshes(scene, id, world, [&](const Mesh& mesh, const Mat4& place) {
    for (const Triangle& corners : mesh.triangles) {
      const auto edge = [&](std::size_t i) {
        return Mat3(place) * (mesh.positions[corners[i]] - mesh.positions[corners[0]]);
      };
      const double area = glm::length(glm::cross(edge(1), edge(2)));
      for (const auto& [second, third] : samples) {
        const MeshPoint point = point_of(mesh, place, corners, {second, third});
        sum += area * at(point.position, point.color, point.uv);
        total_area += area;
      }
    }
  });
  return total_area > 0 ? sum / total_area : at(world[3], {1, 1, 1, 1}, Vec2(0));
}

}  // namespace pfl
