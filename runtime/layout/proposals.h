// Where to try a thing: darts thrown at surfaces, and the slots that a rule lays out.
#pragma once

#include <memory>

#include "runtime/layout/rules.h"

namespace pfl::layout {

/// The surfaces of one kind within the target.
struct Hosts {
  const Obstacles* obstacles = nullptr;
  ObjectId target = no_id;
  /// Null for any, but for what the solver has placed and could be knocked over.
  const Partners* partners = nullptr;
  bool is_hanging = false;
  /// For what hangs: whether it can do so by its top, and by its back.
  bool has_undersides = true, has_sides = true;

  bool includes(const Patch& patch) const;
  /// Whether the point is of the target, or above it.
  bool is_in_target(ObjectId owner, const Vec3& point) const;
};

/// A point of a surface, and what is already settled about a thing there.
struct Proposal {
  Vec3 point{0}, normal{0, 1, 0};
  ObjectId support = no_id;
  std::optional<Vec3> front;
  /// If it does not fit, it backs away by up to this much.
  Vec3 retreat{0};
  /// Whether it is to hang at this height of a wall, and not at the usual one.
  bool keeps_height = false;
};

/// The first surface that could bear it, going down from `point`.
std::optional<Proposal> land(const Hosts& hosts, const Vec3& point, double depth);

/// Numbers from 0 to 1 that depend on a key alone.
class Dice {
 public:
  explicit Dice(std::uint64_t key) : key_(key) {}
  double roll();
  /// Level, and of length 1.
  Vec3 direction();

 private:
  std::uint64_t key_, count_ = 0;
};

class Proposer {
 public:
  virtual ~Proposer() = default;
  /// Nothing if this try has found no surface.
  virtual std::optional<Proposal> next(const Bulk& bulk) = 0;
  virtual bool is_spent() const = 0;
  /// Tells it of a thing that the same call has placed.
  virtual void note_placed(ObjectId) {}
};

/// The partners in the target, next to it or within `reach`, in an order that the key and their identities decide.
std::vector<ObjectId> partners_near(const Obstacles& obstacles, ObjectId target, const Partners& partners,
                                    std::uint64_t key, double reach = 0);
/// The patches of the hosts that are in or above the target.
std::vector<const Patch*> patches_of(const Hosts& hosts);

// ---- darts.cpp

/// Anywhere on the hosts, evenly by area.
std::unique_ptr<Proposer> darts_on(const Hosts& hosts, std::uint64_t key);
/// Within `distance` of the partners, as seen from above.
std::unique_ptr<Proposer> darts_near(const Hosts& hosts, const Partners& partners, double distance, std::uint64_t key);
/// The point itself, and then a few more up to `within` away.
std::unique_ptr<Proposer> darts_at(const Hosts& hosts, const Vec3& point, double within, std::uint64_t key);

// ---- slots.cpp

/// Evenly along the edges of the partners, facing them. A `gap` below 0 leaves it to their height.
std::unique_ptr<Proposer> slots_around(const Hosts& hosts, const Partners& partners, double gap, std::uint64_t key);
/// To the left and right of the partners, with the backs in line. What the call places is a partner too, if `extends`.
std::unique_ptr<Proposer> slots_beside(const Hosts& hosts, const Partners& partners, double gap, bool extends,
                                       std::uint64_t key);
/// A grid in the middle of each host, with `gaps` between neighbours and between rows. The rule `aim`, if any, is
/// a heading or something to face, and turns the whole grid.
std::unique_ptr<Proposer> slots_in_rows(const Hosts& hosts, const Vec2& gaps, const Rule* aim, std::uint64_t key);

}  // namespace pfl::layout
