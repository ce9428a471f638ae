// Places that are laid out in order: around a table, beside a neighbour, in rows.
#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "runtime/base/hash.h"
#include "runtime/layout/proposals.h"
#include "runtime/math/portable.h"

namespace pfl::layout {
namespace {

/// How far above or below a partner's feet the floor of its neighbour may be.
constexpr double floor_reach = 0.1;

int count_in(double length, double pitch) { return static_cast<int>(std::clamp(length / pitch, 0.0, 30'000.0)); }

std::optional<Proposal> slot_at(const Hosts& hosts, const Vec3& point, const Vec3& front, const Vec3& retreat = Vec3(0),
                                double drop = 0) {
  std::optional<Proposal> slot = land(hosts, point + upwards * floor_reach, 2 * floor_reach + drop);
  if (slot) *slot = {slot->point, slot->normal, slot->support, front, retreat};
  return slot;
}

/// In the frame of the thing whose edge it is on.
struct Seat {
  Vec3 edge, outward;
};

/// Opposite seats come in pairs, so that any even number is balanced.
std::vector<Seat> seats_at(const Stance& table, double pitch, bool has_one_side) {
  const Vec3 half = table.size / 2.0;
  std::vector<Seat> seats;
  const auto add_pair = [&](const Vec3& edge, const Vec3& outward) {
    seats.push_back({edge, outward});
    if (!has_one_side) seats.push_back({-edge, -outward});
  };
  if (table.is_round && !has_one_side) {
    const int pairs = std::max(count_in(3.14 * ((half.x + half.z) / 2 + 0.15), pitch), 1);
    for (int i = 0; i < pairs; ++i) {
      const double angle = 180.0 * i / pairs;
      const Vec3 outward(portable::sin(angle), 0, portable::cos(angle));
      add_pair(outward * half, outward);
    }
    return seats;
  }
  const int first = has_one_side || half.x >= half.z ? 0 : 2;
  for (const int along : {first, 2 - first}) {
    const int count = std::max(count_in(table.size[along] + 0.05, has_one_side ? 1.5 * pitch : pitch), 1);
    const Vec3 outward = Mat3(1)[2 - along];
    for (int i = 0; i < count; ++i)
      add_pair(outward * half + Mat3(1)[along] * (table.size[along] * ((i + 0.5) / count - 0.5)), outward);
    if (has_one_side) break;
  }
  return seats;
}

/// Each table gets its first seat before any gets its second.
class SeatSlots final : public Proposer {
 public:
  SeatSlots(const Hosts& hosts, const Partners& partners, double gap, std::uint64_t key) : hosts_(hosts), gap_(gap) {
    for (const ObjectId id : partners_near(*hosts.obstacles, hosts.target, partners, key)) tables_.push_back({id});
  }

  std::optional<Proposal> next(const Bulk& bulk) override {
    constexpr double elbow_room = 0.66;
    constexpr double lowest_to_sit_at = 0.6;
    constexpr double leg_room = 0.4;
    constexpr double highest_top = 0.8;
    Table table = std::move(tables_.front());
    tables_.pop_front();
    Venue& venue = hosts_.obstacles->venue();
    const Stance stance = venue.stance_of(table.id);
    const bool has_one_side = venue.traits_of(venue.scene()[table.id].class_id).clearance.front > 0;
    if (table.seats.empty()) table.seats = seats_at(stance, std::max(bulk.size().x + 0.12, elbow_room), has_one_side);
    const Seat seat = table.seats[table.taken++];
    if (table.taken < table.seats.size()) tables_.push_back(std::move(table));

    const double tuck = bulk.size().z * 0.3;
    const double gap = gap_ >= 0 ? gap_ : stance.size.y < lowest_to_sit_at ? leg_room : -tuck;
    const Vec3 outward = Mat3(stance.frame) * seat.outward;
    // A top may be fixed to a wall, or have legs that are objects of their own.
    const double drop = std::max(highest_top - stance.size.y, 0.0);
    return slot_at(hosts_, stance.at(seat.edge) + outward * (bulk.box.max.z + gap), -outward,
                   outward * (std::max(-gap, 0.0) + 0.03), drop);
  }

  bool is_spent() const override { return tables_.empty(); }

 private:
  struct Table {
    ObjectId id;
    std::vector<Seat> seats;
    std::size_t taken = 0;
  };

  Hosts hosts_;
  double gap_;
  std::deque<Table> tables_;
};

class SideSlots final : public Proposer {
 public:
  SideSlots(const Hosts& hosts, Partners partners, double gap, bool extends, std::uint64_t key)
      : hosts_(hosts), partners_(std::move(partners)), gap_(gap), extends_(extends) {
    for (const ObjectId id : partners_near(*hosts.obstacles, hosts.target, partners_, key)) add(id);
  }

  std::optional<Proposal> next(const Bulk& bulk) override {
    constexpr double hairline = 0.002;
    const auto [id, side] = sides_.front();
    sides_.pop_front();
    const Stance stance = hosts_.obstacles->venue().stance_of(id);
    const Vec3 offset(side * ((stance.size.x + bulk.size().x) / 2 + gap_ + hairline), 0,
                      (bulk.size().z - stance.size.z) / 2);
    return slot_at(hosts_, stance.at(offset), stance.front(), stance.front() * 0.08);
  }

  bool is_spent() const override { return sides_.empty(); }
  void note_placed(ObjectId id) override {
    if (extends_ || partners_.includes(hosts_.obstacles->venue().scene(), id)) add(id);
  }

 private:
  void add(ObjectId id) { sides_.insert(sides_.end(), {{id, 1}, {id, -1}}); }

  Hosts hosts_;
  Partners partners_;
  double gap_;
  bool extends_;
  std::deque<std::pair<ObjectId, double>> sides_;
};

/// Row by row, and on a shelf level by level from the top.
class RowSlots final : public Proposer {
 public:
  RowSlots(const Hosts& hosts, const Vec2& gaps, const Rule* aim, std::uint64_t key)
      : hosts_(hosts), gaps_(gaps), aim_(aim) {
    Venue& venue = hosts.obstacles->venue();
    const Scene& scene = venue.scene();
    std::map<ObjectId, std::vector<const Patch*>> by_host;
    for (const Patch* patch : patches_of(hosts)) {
      if (!hosts.is_in_target(patch->object, patch->box.center())) continue;
      // The tiles of one floor have one grid.
      const bool is_floor = venue.traits_at(patch->object).is_built_in;
      const ObjectId holder = hosts.partners ? hosts.partners->holder_of(scene, patch->object) : patch->object;
      by_host[is_floor && belongs_to(scene, holder, hosts.target) ? hosts.target : holder].push_back(patch);
    }
    for (const auto& [id, patches] : by_host) {
      Body body;
      for (const Patch* patch : patches) body.patches.push_back(std::make_shared<Patch>(*patch));
      fields_.push_back({hash_combine(key, scene[id].identity), stance_around(body, {0, 0, 1})});
    }
    std::ranges::stable_sort(fields_, {}, &Field::key);
  }

  std::optional<Proposal> next(const Bulk& bulk) override {
    if (!grid_) grid_ = grid_on(fields_.front().stance, bulk);
    Grid& grid = *grid_;
    const int row = grid.index / grid.counts.x;
    const Vec2 offset = (Vec2(grid.index % grid.counts.x, row) - Vec2(grid.counts - 1) / 2.0) * grid.pitch;
    const Vec3 point = transform_point(grid.frame, {offset.x, grid.top, offset.y});
    std::optional<Proposal> slot = land(hosts_, point, grid.top + floor_reach);
    if (slot) {
      slot->front = grid.frame[2];
      grid.highest_left = std::max(grid.highest_left, slot->point.y - grid.frame[3].y - 0.05);
    }
    if (++grid.index == grid.counts.x * grid.counts.y) {
      grid = {grid.frame, grid.pitch, grid.counts, grid.highest_left};
      if (grid.top < 0) {
        grid_.reset();
        fields_.pop_front();
      }
    }
    return slot;
  }

  bool is_spent() const override { return fields_.empty(); }

 private:
  struct Field {
    std::uint64_t key;
    Stance stance;
  };
  struct Grid {
    Mat4 frame;
    Vec2 pitch;
    glm::ivec2 counts;
    /// The height from which this level is looked for, and from which the next will be.
    double top = 0, highest_left = -1;
    int index = 0;
  };

  std::optional<Vec3> heading_on(const Stance& field) const {
    if (!aim_) return std::nullopt;
    if (aim_->link == Link::Heading) return aim_->partners.point;
    const Vec3 middle = field.frame[3];
    const std::optional<Vec3> faced =
        nearest_partner(*hosts_.obstacles, aim_->partners, middle, aim_->farthest_faced());
    return faced ? std::optional(*faced - middle) : std::nullopt;
  }

  Grid grid_on(const Stance& field, const Bulk& bulk) const {
    constexpr double widest_margin = 0.8;
    const std::optional<Vec3> heading = heading_on(field);
    const Vec3 right = field.frame[0];
    const bool is_turned = heading ? std::abs(glm::dot(*heading, right)) > std::abs(glm::dot(*heading, field.front()))
                                   : field.size.z > field.size.x;
    Vec3 front = is_turned ? right : field.front();
    if (heading && glm::dot(*heading, front) < 0) front = -front;
    const Vec2 room = is_turned ? Vec2(field.size.z, field.size.x) : Vec2(field.size.x, field.size.z);
    const Vec2 pitch = Vec2(bulk.size().x, bulk.size().z) + gaps_ + 0.002;
    const Vec2 length = room + gaps_ - 2 * std::min(gaps_.y, widest_margin);
    return {frame_at(field.frame[3], front), pitch,
            glm::max(glm::ivec2(count_in(length.x, pitch.x), count_in(length.y, pitch.y)), 1),
            field.size.y + floor_reach};
  }

  Hosts hosts_;
  Vec2 gaps_;
  const Rule* aim_;
  std::deque<Field> fields_;
  std::optional<Grid> grid_;
};

}  // namespace

std::unique_ptr<Proposer> slots_around(const Hosts& hosts, const Partners& partners, double gap, std::uint64_t key) {
  return std::make_unique<SeatSlots>(hosts, partners, gap, key);
}

std::unique_ptr<Proposer> slots_beside(const Hosts& hosts, const Partners& partners, double gap, bool extends,
                                       std::uint64_t key) {
  return std::make_unique<SideSlots>(hosts, partners, gap, extends, key);
}

std::unique_ptr<Proposer> slots_in_rows(const Hosts& hosts, const Vec2& gaps, const Rule* aim, std::uint64_t key) {
  return std::make_unique<RowSlots>(hosts, gaps, aim, key);
}

}  // namespace pfl::layout
