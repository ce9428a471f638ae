#include "runtime/derive/neighbours.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

#include "runtime/geometry/box_index.h"

namespace pfl {
namespace {

/// Planes that are closer than this are one, so that snapping leaves no slivers.
constexpr double same_place = 0.01;
/// How far from square a plane may be, over the whole of a cut.
constexpr double most_slant = 0.03;

/// Boxes that come in batches. Small trees are merged as they grow, so many phases cost little more than one.
class GrowingIndex {
 public:
  template <typename BoxOf>
  void grow_to(std::size_t count, const BoxOf& box_of) {
    std::size_t first = boxes_.size();
    if (first == count) return;
    while (boxes_.size() < count) boxes_.push_back(box_of(boxes_.size()));
    for (; !levels_.empty() && first - levels_.back().first <= 2 * (count - first); levels_.pop_back())
      first = levels_.back().first;
    std::vector<BoxIndex::Entry> entries;
    for (std::size_t i = first; i < count; ++i)
      if (std::isfinite(glm::length(boxes_[i].size()))) entries.push_back({boxes_[i], static_cast<std::uint32_t>(i)});
    levels_.push_back({first, BoxIndex(std::move(entries))});
  }

  /// Ascending.
  std::vector<std::uint32_t> touching(const Bounds& box) const {
    std::vector<std::uint32_t> all;
    for (const Level& level : levels_) {
      const std::vector<std::uint32_t> found = level.tree.touching(box);
      all.insert(all.end(), found.begin(), found.end());
    }
    return all;
  }

 private:
  struct Level {
    std::size_t first;
    BoxIndex tree;
  };

  std::vector<Bounds> boxes_;
  std::vector<Level> levels_;
};

/// Where the plane crosses the middle of a scope along an axis, if a cut there would lie in it.
std::optional<double> crossing(const SnapPlane& plane, const Frame& frame, Vec3 size, int axis) {
  const Vec3 slopes = plane.normal * frame.axes;
  const double slope = std::abs(slopes[axis]);
  size[axis] = 0;
  if (slope < 1e-3 || glm::dot(glm::abs(slopes), size) > most_slant * slope) return std::nullopt;
  return glm::dot(plane.point - frame.place(size / 2.0), plane.normal) / slopes[axis];
}

/// The index of the nearest of some ascending places, and of two the lower.
std::size_t nearest_to(double place, std::span<const double> places) {
  const auto above = static_cast<std::size_t>(std::ranges::lower_bound(places, place) - places.begin());
  if (above == 0) return 0;
  const bool is_below = above == places.size() || place - places[above - 1] <= places[above] - place + 1e-9;
  return is_below ? above - 1 : above;
}

}  // namespace

Bounds scope_bounds(const Form& form) { return transformed({Vec3(0), form.size}, form.frame.matrix()); }

struct Neighbours::Index {
  /// Most derivations never ask, so the trees wait for the first question of a phase.
  const Index& with_trees() {
    std::call_once(*is_grown, [&] {
      mass_boxes.grow_to(masses.size(), [&](std::size_t i) { return scope_bounds(masses[i]->form); });
      plane_boxes.grow_to(planes.size(), [&](std::size_t i) { return planes[i].range; });
    });
    return *this;
  }

  std::vector<const MassLink*> masses;
  std::vector<SnapPlane> planes;
  GrowingIndex mass_boxes, plane_boxes;
  std::optional<std::once_flag> is_grown{std::in_place};

  std::shared_mutex answers_turn;
  std::unordered_map<const MassLink*, bool> is_near_scene;
};

Neighbours::Neighbours() : index_(std::make_unique<Index>()) {}
Neighbours::~Neighbours() = default;

void Neighbours::add(Traces traces) {
  index_->masses.insert(index_->masses.end(), traces.masses.begin(), traces.masses.end());
  std::ranges::move(traces.planes, std::back_inserter(index_->planes));
}

void Neighbours::prepare() { index_->is_grown.emplace(); }

std::vector<double> Neighbours::planes_across(const Piece& piece, int axis, std::string_view label) const {
  const Index& index = index_->with_trees();
  const Vec3& size = piece.form.size;
  std::vector<double> places;
  for (const std::uint32_t i : index.plane_boxes.touching(scope_bounds(piece.form))) {
    if (index.planes[i].label != label) continue;
    const std::optional<double> place = crossing(index.planes[i], piece.form.frame, size, axis);
    if (place && *place > same_place && *place < size[axis] - same_place) places.push_back(*place);
  }
  std::ranges::sort(places);
  std::vector<double> distinct;
  for (const double place : places)
    if (distinct.empty() || place - distinct.back() > same_place) distinct.push_back(place);
  return distinct;
}

void Neighbours::snap(const Piece& piece, int axis, std::string_view label, std::optional<double> reach,
                      std::span<double> cuts) const {
  const std::vector<double> planes = planes_across(piece, axis, label);
  if (planes.empty()) return;
  const double end = piece.form.size[axis];
  std::vector<double> places{0};
  for (const double cut : cuts)
    if (cut > places.back() && cut < end - 1e-9) places.push_back(cut);
  places.push_back(end);
  // Each plane calls the place that is nearest to it, so no cut passes another.
  std::vector<std::optional<double>> targets(places.size());
  for (const double plane : planes) {
    std::size_t i = nearest_to(plane, places);
    if (reach && places.size() > 2) i = std::clamp<std::size_t>(i, 1, places.size() - 2);
    const double move = std::abs(plane - places[i]);
    if (i == 0 || i + 1 == places.size() || (reach && move > *reach + 1e-9)) continue;
    if (!targets[i] || move < std::abs(*targets[i] - places[i]) - 1e-9) targets[i] = plane;
  }
  for (double& cut : cuts) cut = targets[nearest_to(cut, places)].value_or(cut);
}

std::vector<const MassLink*> Neighbours::masses_touching(const Bounds& box) const {
  const Index& index = index_->with_trees();
  std::vector<const MassLink*> masses;
  for (const std::uint32_t i : index.mass_boxes.touching(box)) masses.push_back(index.masses[i]);
  return masses;
}

bool Neighbours::is_near_scene(const MassLink& mass, const std::function<bool()>& find) const {
  {
    const std::shared_lock reading(index_->answers_turn);
    if (const auto known = index_->is_near_scene.find(&mass); known != index_->is_near_scene.end())
      return known->second;
  }
  const bool answer = find();
  const std::unique_lock writing(index_->answers_turn);
  return index_->is_near_scene[&mass] = answer;
}

}  // namespace pfl
