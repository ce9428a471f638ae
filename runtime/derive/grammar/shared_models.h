// Gives objects that are made of equal pieces one model, whichever `spawn` of a run made them.
#pragma once

#include <unordered_map>

#include "runtime/derive/grammar/transcript.h"

namespace pfl {

class SharedModels {
 public:
  explicit SharedModels(Scene& scene) : scene_(scene) {}

  /// In `frame`, with a surface for each material, or `no_id` if they have no faces. No asset may be inserted in one.
  /// Lengths are rounded to 0.1 µm first, so the model is the same whichever of several equal objects asks first.
  ModelId model_of(std::span<const Shown> pieces, const Frame& frame);
  /// Of one piece, in its own frame.
  ModelId model_of(const Shown& piece);
  /// The first geometry with the same content.
  std::shared_ptr<const Geometry> share(const std::shared_ptr<const Geometry>& geometry);
  MaterialId material_of(const Look* look);
  /// Call before the pieces of another derivation, whose addresses may be the same.
  void forget_addresses();

  /// Wide enough that two contents never meet by chance.
  struct Digest {
    std::uint64_t first = 0, second = 0;

    void add(std::uint64_t word);
    void add(double value);
    void add(const Vec3& v);
    bool operator==(const Digest&) const = default;
  };

 private:
  struct Bucket {
    std::size_t operator()(const Digest& digest) const { return digest.first; }
  };

  /// A box or rectangle that was asked for lately. Most pieces are found among these, without rounding.
  struct Recent {
    Vec3 size{-1};
    MaterialId material = 0;
    bool faces_backwards = false;
    ModelId model = no_id;
  };

  void add_piece(Digest& digest, const Shown& piece, const Frame& frame);
  Model merge(std::span<const Shown> pieces, const Frame& frame);

  Scene& scene_;
  std::unordered_map<Digest, ModelId, Bucket> models_;
  std::unordered_map<Digest, std::shared_ptr<const Geometry>, Bucket> geometries_;
  std::unordered_map<const Geometry*, std::shared_ptr<const Geometry>> shared_by_address_;
  std::array<Recent, 256> recent_;
  const Look* last_look_ = nullptr;
  MaterialId last_material_ = Scene::default_material;
};

/// `inner` as seen from `outer`.
inline Frame frame_within(const Frame& outer, const Frame& inner) {
  return {outer.local(inner.origin), outer.axes == inner.axes ? Mat3(1) : glm::transpose(outer.axes) * inner.axes};
}

}  // namespace pfl
