// The rules that say where a thing belongs, and how well a place obeys them.
#pragma once

#include <algorithm>
#include <string>

#include "runtime/layout/fit.h"

namespace pfl::layout {

// clang-format off
enum class Link : std::uint8_t {
  On, HangingFrom, Under, Against, Near, FarFrom, Facing, Around, Beside, Inside, InRows, At, Heading, AtHeight, Scored,
};
// clang-format on

/// What a rule is about.
struct Partners {
  std::vector<ClassId> classes;
  std::vector<ObjectId> objects;
  std::optional<Vec3> point;

  bool includes(const Scene& scene, ObjectId id) const;
  /// The partner that a surface is of, or `no_id`. What the solver has put on a table is not of that table.
  ObjectId holder_of(const Scene& scene, ObjectId owner) const;
};

struct Pose {
  /// Of the bulk.
  Mat4 frame{1};
  /// What it stands on or hangs from.
  ObjectId support = no_id;
  bool is_hanging = false;
};

struct Rule {
  Link link = Link::On;
  Partners partners;
  /// A distance or gap. Rows also have an aisle, and heights an upper end.
  Vec2 lengths{0};
  /// Nothing for a rule that must hold.
  std::optional<double> weight;
  /// For `Link::Scored`.
  std::string name;
  std::function<double(const Pose&)> score;

  /// How far away a partner of `Link::Facing` may be.
  double farthest_faced() const { return partners.point ? unlimited : std::max(lengths.x, 8.0); }
  /// Whether it holds only in the places that it proposes itself.
  bool has_slots() const {
    return link == Link::Around || link == Link::Beside || link == Link::InRows || link == Link::At;
  }
};

/// As a script would write it.
std::string describe(const Rule& rule, const Vocabulary& vocabulary);
/// A class as scripts spell it.
std::string_view spelling_of(const Vocabulary& vocabulary, ClassId kind);

/// Adds the relations of the class as weighted rules, unless the rules settle the matter otherwise.
void add_usual_rules(Venue& venue, ClassId kind, std::vector<Rule>& rules);

/// The closest point of the nearest partner.
std::optional<Vec3> nearest_partner(const Obstacles& obstacles, const Partners& partners, const Vec3& point,
                                    double within);
/// From 0 to 1. A hard rule holds only at 1. Not for the rules that have slots.
double obedience(const Obstacles& obstacles, const Rule& rule, const Bulk& bulk, const Pose& pose);

}  // namespace pfl::layout
