#include "runtime/surface/sheet_division.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pfl {
namespace {

/// The longest edges, in metres: near other things, and where shelter begins on all but small things.
constexpr double usual_edge = 0.5, finest_edge = 0.18;
constexpr int most_rounds = 48;
/// A wide ground has about so many edges from side to side, away from other things.
constexpr double edges_across = 80;

/// In rounds, each coarse triangle has its longest edge halved, and the triangle beyond that edge follows suit.
class Divider {
 public:
  Divider(const Shelter& shelter, UpperSheet& sheet)
      : shelter_(shelter),
        sheet_(sheet),
        longest_(std::max(usual_edge, std::sqrt(mesh_area(sheet.mesh)) / edges_across)),
        finest_(std::clamp(largest(mesh_bounds(sheet.mesh, Mat4(1)).size()) / 12, 0.01, finest_edge)) {}

  std::vector<double> run() && {
    const Budget& budget = shelter_.index().scene().budget();
    open_.reserve(sheet_.owners.size());
    for (std::size_t i = 0; i < sheet_.owners.size(); ++i)
      open_.push_back(shelter_.openness(sheet_.mesh.positions[i], sheet_.owners[i]));
    std::vector<Triangle> fresh = std::exchange(sheet_.mesh.triangles, {});
    std::vector<Triangle>& settled = sheet_.mesh.triangles;
    for (int round = 0; round < most_rounds && !fresh.empty(); ++round) {
      budget.check_room(settled.size() + fresh.size(), 512, "a blanket");
      middles_.clear();
      is_end_.assign(open_.size(), false);
      for (const Triangle& triangle : fresh) ask_for_halving(triangle);
      settled.insert(settled.end(), fresh.begin(), fresh.end());
      fresh.clear();
      std::erase_if(settled, [&](const Triangle& triangle) { return halve(triangle, fresh); });
    }
    settled.insert(settled.end(), fresh.begin(), fresh.end());
    return std::move(open_);
  }

 private:
  double length(std::uint32_t a, std::uint32_t b) const {
    return glm::distance(sheet_.mesh.positions[a], sheet_.mesh.positions[b]);
  }

  /// Each starts with one edge, the longest first.
  std::array<Triangle, 3> turns_of(const Triangle& t) const {
    std::array<Triangle, 3> turns{t, Triangle{t[1], t[2], t[0]}, Triangle{t[2], t[0], t[1]}};
    for (const std::size_t i : {0U, 1U, 0U})
      if (length(turns[i][0], turns[i][1]) < length(turns[i + 1][0], turns[i + 1][1]))
        std::swap(turns[i], turns[i + 1]);
    return turns;
  }

  void ask_for_halving(const Triangle& triangle) {
    const auto [a, b, c] = turns_of(triangle)[0];
    const std::uint64_t key = edge_key(std::min(a, b), std::max(a, b));
    if (middles_.contains(key) || !is_too_long(a, b, c)) return;
    middles_[key] = static_cast<std::uint32_t>(open_.size());
    is_end_[a] = is_end_[b] = true;
    is_end_.push_back(false);
    const ObjectId owner = sheet_.owners[a];
    sheet_.mesh.positions.push_back((sheet_.mesh.positions[a] + sheet_.mesh.positions[b]) / 2.0);
    sheet_.owners.push_back(owner);
    open_.push_back(shelter_.openness(sheet_.mesh.positions.back(), owner));
  }

  /// At each edge that has a middle. False if none has.
  bool halve(const Triangle& triangle, std::vector<Triangle>& pieces) const {
    if (std::ranges::count_if(triangle, [this](std::uint32_t corner) { return is_end_[corner]; }) < 2) return false;
    for (const auto& [a, b, c] : turns_of(triangle)) {
      const auto middle = middles_.find(edge_key(std::min(a, b), std::max(a, b)));
      if (middle == middles_.end()) continue;
      for (const Triangle& half : {Triangle{a, middle->second, c}, Triangle{middle->second, b, c}})
        if (!halve(half, pieces)) pieces.push_back(half);
      return true;
    }
    return false;
  }

  bool is_too_long(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    const double size = length(a, b);
    if (shelter_.cover_of(sheet_.owners[a]) == Sheltering::Porous) return size > 2 * longest_;
    const bool is_half_sheltered = (open_[a] == 0) != (open_[b] == 0) || (open_[a] == 0) != (open_[c] == 0);
    if (size > longest_ || (is_half_sheltered && size > finest_)) return true;
    return size > usual_edge && has_company(a, b, size);
  }

  /// Whether something stands near that so long an edge could miss.
  bool has_company(std::uint32_t a, std::uint32_t b, double size) const {
    constexpr double headroom = 4;
    Bounds box;
    box.include(sheet_.mesh.positions[a]);
    box.include(sheet_.mesh.positions[b] + upwards * headroom);
    bool is_found = false;
    shelter_.index().around(box, size / 2, [&](const Patch& patch) {
      is_found |= !patch.is_point && shelter_.cover_of(patch.object) == Sheltering::Solid &&
                  patch.box.max.y > box.min.y + 0.05 && largest(patch.box.size()) < size * edges_across / 2;
      return is_found ? stop_searching : size / 2;
    });
    return is_found;
  }

  const Shelter& shelter_;
  UpperSheet& sheet_;
  double longest_, finest_;
  std::vector<double> open_;
  /// Of the edges that this round halves.
  std::unordered_map<std::uint64_t, std::uint32_t> middles_;
  std::vector<bool> is_end_;
};

}  // namespace

std::vector<double> divide_sheet(const Shelter& shelter, UpperSheet& sheet) { return Divider(shelter, sheet).run(); }

}  // namespace pfl
