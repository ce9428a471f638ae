// Geometry that is some triangles of another: what parts and their hosts show, and what has been refinished.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/base/limits.h"
#include "runtime/scene/details.h"

namespace pfl {

struct Subset {
  struct Corner {
    glm::vec2 uv{0};
    /// Added to its position, in the source's frame.
    glm::vec3 lift{0};
    /// If it is no vertex of the source's triangle but a point in it: the weights of the second and third.
    std::optional<glm::vec2> weights;

    bool operator==(const Corner&) const = default;
  };

  /// A vertex as a mix of three of the source.
  struct Blend {
    Triangle vertices{};
    glm::vec2 weights{0};
  };

  std::shared_ptr<const Geometry> source;
  /// Ascending.
  std::vector<std::uint32_t> triangles;
  /// From the source's frame to the subset's. If it mirrors, each triangle swaps two of its corners.
  Mat4 transform{1};
  /// Empty, or three for each triangle, in the source's order. The source's UVs and colours then do not apply.
  std::vector<Corner> corners;

  bool is_refinished() const { return !corners.empty(); }
  /// The source's vertices that the triangles use, ascending. One that `corners` give several UVs comes once for each.
  std::vector<std::uint32_t> vertices() const;
  /// One for each of those, or none if no corner has weights.
  std::vector<Blend> blends() const;
  /// A hash for tables only, as it differs from run to run.
  std::uint64_t bucket() const;
  bool operator==(const Subset&) const = default;
};

/// Its mesh has the subset's `vertices()` and `triangles`, in their order, and is made when first asked for.
class SubsetGeometry final : public LayeredGeometry {
 public:
  SubsetGeometry(Subset subset, Budget& budget);

  const Mesh& mesh() const override;
  const std::vector<glm::vec2>& further_uvs(std::size_t set) const override;
  const Subset& subset() const { return subset_; }

 private:
  Subset subset_;
  Budget* budget_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const Mesh> mesh_;
  mutable std::map<std::size_t, std::vector<glm::vec2>> further_uvs_;
};

/// Null for any other geometry.
const Subset* subset_of(const Geometry& geometry);

}  // namespace pfl
