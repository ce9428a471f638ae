// Sorts what a turtle draws by class and material.
#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "runtime/derive/lsystem/drawing.h"
#include "runtime/geometry/tubes.h"

namespace pfl::turtle {

/// What the turtle draws with.
struct Ink {
  /// Null for the L-system's own object.
  const ClassInfo* made_class = nullptr;
  /// From `Canvas::number_of`.
  std::uint32_t material = 0;

  bool operator==(const Ink&) const = default;
};

/// Charges the budget for all that it holds.
class Canvas {
 public:
  explicit Canvas(Budget& budget) : budget_(budget) {}

  /// Equal materials get one number.
  std::uint32_t number_of(const Material& material);
  const Material& material(std::uint32_t number) const { return materials_[number]; }

  /// Sets the line's `first` and `count`.
  void add_line(const Ink& ink, std::span<const LineJoint> joints, CenterLine line);
  /// Seen from both sides. Its texture stands upright along `upward`.
  void add_polygon(const Ink& ink, std::span<const Vec3> outline, const Vec3& upward);
  void add_shape(const Ink& ink, const std::shared_ptr<const Geometry>& shape, const Mat4& place, std::uint64_t key);
  void add_asset(const Ink& ink, Drawing::Placed placed);
  void add_hand_over(const Drawing::HandOver& hand_over);

  Drawing finish();

 private:
  /// A shape that is large enough to be shared, if it turns out to be used again.
  struct Repeated {
    std::shared_ptr<const Geometry> shape;
    std::vector<Drawing::Placed> uses;
  };
  /// All that was drawn with one ink.
  struct Layer {
    Ink ink;
    CenterLines lines;
    /// With normals and without, as merging them would smooth the flat ones.
    Mesh smooth, flat;
    Mesh polygons;
    std::vector<Drawing::Placed> assets;
    std::vector<Repeated> repeated;
    std::map<const Geometry*, std::size_t> repeated_index;
  };

  Layer& layer_of(const Ink& ink);
  void merge(Layer& layer, const Mesh& mesh, const Mat4& place);
  void settle(Layer& layer, Repeated& repeated);
  void add_sheets(Layer& layer, Drawing::Part& part);

  Budget& budget_;
  std::deque<Material> materials_;
  std::multimap<std::tuple<double, double, double, double>, std::uint32_t> numbers_by_color_;
  /// In the order of their first use.
  std::deque<Layer> layers_;
  std::map<std::pair<const ClassInfo*, std::uint32_t>, Layer*> layer_index_;
  Layer* last_layer_ = nullptr;
  std::vector<Drawing::HandOver> hand_overs_;
};

}  // namespace pfl::turtle
