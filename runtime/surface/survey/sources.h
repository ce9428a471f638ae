// Surfaces that a painter wants to know the distance to, and the water from.
#pragma once

#include "runtime/surface/survey/streaks.h"

namespace pfl::surveying {

class Sources {
 public:
  /// `is_source` has an entry for each piece of `all`.
  Sources(const World& all, std::vector<bool> is_source, double reach, Budget& budget);

  /// For one thread, and one piece.
  class Reader {
   public:
    Reader(const Sources& sources, std::uint32_t piece, double spacing, std::size_t probe_count);
    double distance(const Vec3& point);
    /// As if it rained everywhere.
    double runoff(const Spot& spot);

   private:
    double unlimited_distance(const Vec3& point);

    const Sources& sources_;
    bool is_source_;
    /// Each has four times the step of the next, and gives way to it near a source.
    std::vector<std::pair<double, DistanceField::Reader>> levels_;
    StreakMap::Reader streaks_;
  };

 private:
  std::vector<bool> is_source_;
  double reach_;
  World world_;
  DistanceField distances_{world_};
  StreakMap streaks_;
};

}  // namespace pfl::surveying
