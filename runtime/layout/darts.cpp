// Random places.
#include <algorithm>
#include <cmath>
#include <queue>

#include "runtime/base/hash.h"
#include "runtime/geometry/box_index.h"
#include "runtime/layout/proposals.h"
#include "runtime/math/portable.h"

namespace pfl::layout {
namespace {

/// The side of a face that a thing can be on, if any.
std::optional<Vec3> usable_side(const Hosts& hosts, const Patch& patch, const Vec3& normal) {
  if (!hosts.is_hanging) return bearing_normal(patch, normal);
  if (std::abs(normal.y) < 0.1) return hosts.has_sides && normal != Vec3(0) ? std::optional(normal) : std::nullopt;
  if (!hosts.has_undersides) return std::nullopt;
  if (normal.y < -0.9) return normal;
  if (normal.y > 0.9 && patch.box.size().y < 0.001) return -normal;
  return std::nullopt;
}

/// Each surface throws its own darts, at a rate that goes with its area. So a surface that comes or goes leaves the
/// darts of the others as they were.
class SurfaceDarts final : public Proposer {
 public:
  SurfaceDarts(const Hosts& hosts, std::uint64_t key) : hosts_(hosts) {
    Venue& venue = hosts.obstacles->venue();
    const Bounds space = grown(venue.index().body_of(hosts.target).box, Vec3(0.01, unlimited, 0.01));
    for (const Patch* patch : patches_of(hosts)) {
      Board board{*patch, Dice(hash_combine(hash_combine(key, venue.scene()[patch->object].identity), patch->order))};
      patch->source->poll();
      for (std::uint32_t triangle = 0; triangle < patch->triangle_count(); ++triangle) {
        const Corners corners = patch->corners(triangle);
        if (!usable_side(hosts, *patch, patch->normal(corners)) || !touches(space, corner_bounds(corners))) continue;
        board.triangles.push_back(triangle);
        board.areas.push_back((board.areas.empty() ? 0 : board.areas.back()) + glm::length(area_normal(corners)));
      }
      if (board.areas.empty() || !std::isnormal(board.areas.back())) continue;
      boards_.push_back(std::move(board));
      schedule(boards_.size() - 1, 0);
    }
  }

  std::optional<Proposal> next(const Bulk&) override {
    const auto [time, index] = turns_.top();
    turns_.pop();
    schedule(index, time);
    Board& board = boards_[index];
    const auto chosen = std::ranges::lower_bound(board.areas, board.dice.roll() * board.areas.back());
    const Corners corners =
        board.patch.corners(board.triangles[static_cast<std::size_t>(chosen - board.areas.begin())]);
    Vec2 weights{board.dice.roll(), board.dice.roll()};
    if (weights.x + weights.y > 1) weights = 1.0 - weights;
    return Proposal{point_at(corners, weights), *usable_side(hosts_, board.patch, board.patch.normal(corners)),
                    board.patch.object};
  }

  bool is_spent() const override { return boards_.empty(); }

 private:
  struct Board {
    Patch patch;
    Dice dice;
    std::vector<std::uint32_t> triangles;
    /// Running sums.
    std::vector<double> areas;
  };
  using Turn = std::pair<double, std::size_t>;

  void schedule(std::size_t index, double now) {
    Board& board = boards_[index];
    turns_.emplace(now - portable::log(1 - board.dice.roll()) / board.areas.back(), index);
  }

  Hosts hosts_;
  std::vector<Board> boards_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
};

std::optional<Proposal> closest_hold(const Hosts& hosts, const Vec3& point, double within) {
  std::optional<PatchHit> best;
  std::optional<Proposal> hold;
  for (const Patch* patch : hosts.obstacles->near({point, point}, within)) {
    if (!hosts.includes(*patch)) continue;
    patch->around(point, within, [&](std::uint32_t triangle) {
      const Corners corners = patch->corners(triangle);
      const TrianglePoint found = closest_point(corners, point);
      const std::optional<Vec3> side = usable_side(hosts, *patch, patch->normal(corners));
      if (const PatchHit hit{patch, triangle, found.distance};
          side && hit.distance <= within && (!best || hit.precedes(*best))) {
        best = hit;
        hold = Proposal{
            .point = point_at(corners, found.weights), .normal = *side, .support = patch->object, .keeps_height = true};
      }
      return within;
    });
  }
  return hold;
}

class NearDarts final : public Proposer {
 public:
  NearDarts(const Hosts& hosts, const Partners& partners, double distance, std::uint64_t key)
      : hosts_(hosts), distance_(distance), dice_(key) {
    Venue& venue = hosts.obstacles->venue();
    if (partners.point) boxes_.push_back({*partners.point, *partners.point});
    for (const ObjectId id : partners_near(*hosts.obstacles, hosts.target, partners, key, distance))
      boxes_.push_back(venue.index().body_of(id).box);
    space_ = grown(venue.index().body_of(hosts.target).box, Vec3(0, unlimited, 0));
  }

  std::optional<Proposal> next(const Bulk& bulk) override {
    constexpr double deepest = 3;
    const double reach = distance_ > 0 ? distance_ + bulk.radius() : 0;
    Bounds box = grown(boxes_[static_cast<std::size_t>(dice_.roll() * static_cast<double>(boxes_.size()))], reach);
    box = {glm::max(box.min, space_.min), glm::min(box.max, space_.max)};
    const Vec3 share{dice_.roll(), dice_.roll(), dice_.roll()};
    const Vec3 point = box.min + box.size() * share;
    if (!hosts_.is_hanging) return land(hosts_, point + upwards * 0.02, point.y - box.min.y + deepest);
    std::optional<Proposal> hold = closest_hold(hosts_, point, deepest);
    if (hold) hold->keeps_height = false;
    return hold;
  }

  bool is_spent() const override { return boxes_.empty(); }

 private:
  Hosts hosts_;
  double distance_;
  Dice dice_;
  Bounds space_;
  std::vector<Bounds> boxes_;
};

class PointDarts final : public Proposer {
 public:
  PointDarts(const Hosts& hosts, const Vec3& point, double within, std::uint64_t key)
      : hosts_(hosts), point_(point), within_(within), dice_(key) {}

  std::optional<Proposal> next(const Bulk&) override {
    constexpr double least_reach = 0.05;
    const Vec3 point = point_ + dice_.direction() * (within_ * std::sqrt(static_cast<double>(thrown_++) / count()));
    const double reach = std::max(within_, least_reach);
    return hosts_.is_hanging ? closest_hold(hosts_, point, reach)
                             : land(hosts_, point + upwards * least_reach, least_reach + reach);
  }

  bool is_spent() const override { return thrown_ >= count(); }
  void note_placed(ObjectId) override { thrown_ = 0; }

 private:
  int count() const { return static_cast<int>(std::min(4 + 60 * within_, 200.0)); }

  Hosts hosts_;
  Vec3 point_;
  double within_;
  Dice dice_;
  int thrown_ = 0;
};

}  // namespace

std::unique_ptr<Proposer> darts_on(const Hosts& hosts, std::uint64_t key) {
  return std::make_unique<SurfaceDarts>(hosts, key);
}

std::unique_ptr<Proposer> darts_near(const Hosts& hosts, const Partners& partners, double distance, std::uint64_t key) {
  return std::make_unique<NearDarts>(hosts, partners, distance, key);
}

std::unique_ptr<Proposer> darts_at(const Hosts& hosts, const Vec3& point, double within, std::uint64_t key) {
  return std::make_unique<PointDarts>(hosts, point, within, key);
}

}  // namespace pfl::layout
